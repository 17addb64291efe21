import { cut } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import type { Payload, VectorStore } from "@backtrail/semantic";
import type { PartTraits } from "@backtrail/store";
import { readNotes } from "../../core/notes.js";
import type { View, Workspace } from "../../core/workspace.js";
import { Candidate } from "../../search/candidate.js";
import { asOurError, type Semantics, semanticsOf } from "../../search/semantic/config.js";
import { NO_SESSION, partOfPoint, pointIdOfEvent, pointIdOfPart } from "../../search/semantic/point-id.js";
import { dropStaleVectors } from "../../search/semantic/stale.js";
import type { EmbedOptions } from "./options.js";
import type { EmbedResult } from "./schemas.js";

/** Texts are stored in steps of this many, so an interruption loses at most one step. */
const STEP = 64;
const LONGEST_TEXT = 32_000;

/** The history that is to be sent. Vectors of the rest are kept, if there are any. */
export interface Scope {
  since?: number;
  projects?: readonly string[];
}

interface Run extends Omit<EmbedOptions, "since" | "project">, Scope {
  /** No step starts after this long. */
  budgetMs?: number;
}

/** Embeds what has no vector yet: each prompt, each turn's last reply, each summary and each event. */
export async function embedMissing(workspace: Workspace, run: Run): Promise<EmbedResult> {
  try {
    return await embedWith(workspace, semanticsOf(workspace.settings), run);
  } catch (error) {
    throw asOurError(error);
  }
}

async function embedWith(
  workspace: Workspace,
  semantics: Semantics,
  { reset, since = -Infinity, projects, budgetMs = Infinity, onProgress, signal }: Run,
): Promise<EmbedResult> {
  const { embedder } = semantics;
  // Asking first shows a dead endpoint, or a changed dimension, before any history is sent.
  const dimensions = (await embedder.embedQuery("dimensions", { signal })).length;
  const store = await semantics.openStore(dimensions, { reset, signal });
  // What `forget` could not remove while a server was away.
  const [failure] = await dropStaleVectors(workspace.settings);
  if (failure) throw new BacktrailError("vector_store_failed", failure);
  const wanted = workspace.read(wantedPoints);
  const inProjects = projects ? workspace.read((view) => wantedPoints(view, projects)) : wanted;
  const removed = await removeOutdated(workspace, store, wanted, semantics.isShared, signal);
  const recent = [...inProjects].flatMap(([id, { timestamp }]) => (timestamp >= since ? id : []));
  const missing = await store.missing(recent, { signal });
  // Today's rules may know secrets that the archive was written without.
  const redactor = createRedactor(workspace.settings.config.redaction);
  let embedded = 0;
  const deadline = Date.now() + budgetMs;
  for (let at = 0; at < missing.length && Date.now() < deadline; at += STEP) {
    const readTexts = () => workspace.read((view) => textsToEmbed(view, missing.slice(at, at + STEP)));
    const texts = readTexts();
    const vectors = await embedder.embedDocuments(
      texts.map(({ text }) => redactor.redact(text)),
      { signal },
    );
    // A `forget` may have run while the embedder worked, and the vector of what it removed must not be stored.
    const current = new Map(readTexts().map(({ id, text }) => [id, text]));
    const points = texts.flatMap(({ id, text }, i) => {
      const [vector, payload] = [vectors[i], wanted.get(id)];
      return vector && payload && current.get(id) === text ? { id, vector, payload } : [];
    });
    await store.upsert(points, { signal });
    embedded += points.length;
    onProgress?.({ phase: "embedding", done: Math.min(at + STEP, missing.length), total: missing.length });
  }
  return { model: embedder.id, dimensions, embedded, removed, total: await store.count({ signal }) };
}

/** Newest sessions first, so that an interrupted run has done what matters most. */
function wantedPoints({ snapshot }: View, projects?: readonly string[]): Map<string, Payload> {
  const selection = snapshot.select({ projects });
  const points = new Map<string, Payload>();
  const indexed = new Set(snapshot.sessions.keys().map(({ sessionId }) => sessionId));
  for (const { part, event } of snapshot.turns.events()) {
    const traits = selection.describe(part);
    const sessionId = indexed.has(event.session_id ?? "") ? (event.session_id ?? null) : NO_SESSION;
    const { provider = null, project_id: projectId = null } = event;
    if (traits)
      points.set(pointIdOfEvent(event.event_id), {
        sessionId,
        provider,
        projectId,
        kind: "event",
        timestamp: traits.time,
      });
  }
  for (const { id, sessionId, provider, projectId } of snapshot.sessions.list({ limit: Infinity })) {
    const chosen = new Map<string, [string, PartTraits]>();
    for (const part of snapshot.turns.outline(id)) {
      const traits = selection.describe(part.id);
      if (!traits || !["prompt", "plan", "task", "reply", "summary"].includes(traits.kind)) continue;
      const slot = traits.kind === "reply" ? `${part.agentId} ${part.turn}` : String(part.id);
      chosen.set(slot, [pointIdOfPart(sessionId, part), traits]);
    }
    for (const [point, { kind, time }] of chosen.values())
      points.set(point, { sessionId, provider, projectId, kind, timestamp: time });
  }
  return points;
}

/** In a shared store, a point of a session that this machine does not have is another machine's. */
async function removeOutdated(
  workspace: Workspace,
  store: VectorStore,
  wanted: ReadonlyMap<string, Payload>,
  isShared: boolean,
  signal: AbortSignal | undefined,
): Promise<number> {
  const unwanted = (await store.ids({ signal })).filter((id) => !wanted.has(id));
  const outdated = workspace.read((view) => {
    // An index that is still being built does not show what is gone.
    if (!readNotes(view.snapshot)?.complete) return [];
    return isShared ? unwanted.filter((id) => partOfPoint(view, id) !== undefined) : unwanted;
  });
  await store.delete(outdated, { signal });
  return outdated.length;
}

function textsToEmbed(view: View, ids: readonly string[]): { id: string; text: string }[] {
  const everything = view.snapshot.select({});
  return ids.flatMap((id) => {
    const traits = everything.describe(partOfPoint(view, id) ?? 0);
    const text = traits && new Candidate(view, { ...traits, score: 0, explain: {}, source: "semantic" }).text;
    return text ? { id, text: cut(text, LONGEST_TEXT) } : [];
  });
}
