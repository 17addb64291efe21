import { printable } from "@backtrail/ranking";
import type { SessionRecord } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { nameOf } from "../read/context/conversation.js";
import { isoTime, titleOf } from "../read/sessions/sessions.js";
import type { Candidate } from "./candidate.js";
import type { Hit, SessionHits } from "./schemas.js";

/** A hit, and whose it is. */
export interface OwnedHit {
  hit: Hit;
  group: number | string;
  owner: Omit<SessionHits, "score" | "totalHits" | "hits">;
}

/** Parallel calls put a result at most this far from its call. */
const CALL_LOOKBACK = 24;

function rounded(score: number): number {
  return Number(score.toPrecision(6));
}

export function hitOf(
  view: View,
  candidate: Candidate,
  found: { snippet: string; matchCount: number },
  explains: boolean,
): OwnedHit {
  const { ranked, record, event, passage, session, duplicates } = candidate;
  const toolName = toolNameOf(view, candidate);
  const agentName = record?.agentId && nameOf(view.snapshot.sessions.factsOf(record.session, record.agentId));
  const hit: Hit = {
    ...candidate.address(),
    kind: ranked.kind,
    snippet:
      event || passage || candidate.part
        ? printable(found.snippet)
        : "[This part of the archive is damaged or missing.]",
    matchCount: found.matchCount,
    timestamp: event ? (event.timestamp ?? null) : isoTime(record?.timestamp ?? passage?.time ?? null),
    abandoned: ranked.abandoned,
    score: rounded(ranked.score),
    source: ranked.source,
    ...(!passage && {
      machine: record ? view.machines.ofFile(record.file) : view.machines.ofEvent(event ?? {}),
    }),
    ...(toolName && { toolName: printable(toolName) }),
    ...(agentName && { agentName }),
    ...(event && { eventType: event.type }),
    ...(ranked.intent && { intent: ranked.intent }),
    ...(duplicates.length > 0 && {
      duplicates: duplicates.map((each) => each.address().ref),
      duplicateCount: candidate.duplicateCount,
    }),
    ...(explains && {
      explain: Object.fromEntries(
        Object.entries(ranked.explain).map(([name, value]) => [name, rounded(value)]),
      ),
    }),
  };
  // Events without a session share one result, so it can speak for no project.
  const own = event?.session_id ? event : undefined;
  const owner = session
    ? ownerOf(session)
    : {
        sessionId: own?.session_id ?? null,
        provider: own?.provider ?? "",
        title: passage?.title ?? "",
        project: own?.project ?? "",
        projectId: own?.project_id ?? "",
        cwd: own?.cwd ?? "",
      };
  return { hit, group: candidate.group, owner };
}

export function ownerOf(session: SessionRecord): OwnedHit["owner"] {
  const { sessionId, provider, project, projectId, cwd } = session;
  return { sessionId, provider, title: titleOf(session), project, projectId, cwd };
}

/** @param totals - How many hits each session has in all, by its row. */
export function groupBySession(
  hits: readonly OwnedHit[],
  totals: ReadonlyMap<number, number>,
): SessionHits[] {
  const results = new Map<number | string, SessionHits>();
  for (const { hit, group, owner } of hits) {
    const totalHits = typeof group === "number" ? totals.get(group) : undefined;
    const result = results.get(group) ?? {
      ...owner,
      score: hit.score,
      ...(totalHits && { totalHits }),
      hits: [],
    };
    result.score = Math.max(result.score, hit.score);
    result.hits.push(hit);
    results.set(group, result);
  }
  return [...results.values()];
}

function toolNameOf({ snapshot, parts }: View, { part, record }: Candidate): string | undefined {
  if (part?.type === "toolCall") return part.name;
  if (part?.type !== "toolResult" || !record) return undefined;
  for (const earlier of snapshot.turns.partsBefore(record, CALL_LOOKBACK)) {
    const call = parts.read(earlier);
    if (call?.type === "toolCall" && call.callId === part.callId) return call.name;
  }
  return undefined;
}
