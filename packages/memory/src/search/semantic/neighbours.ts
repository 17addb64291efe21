import { fuseRankings, parseQuery } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { type Neighbour, SemanticError, type VectorFilter } from "@backtrail/semantic";
import { type Matches, type Selection, unionOf } from "@backtrail/store";
import { listOf } from "../../core/options/values.js";
import type { View, Workspace } from "../../core/workspace.js";
import type { Ranked, Ranking } from "../candidate.js";
import { type Neighbours, retrieve } from "../keyword.js";
import { filterFor, type Request } from "../request.js";
import type { Retriever } from "../retriever.js";
import { asOurError, type Semantics, semanticsOf } from "./config.js";
import { NO_SESSION, partOfPoint } from "./point-id.js";

/** Leaves the rest of a second for starting, refreshing and the keyword search. */
const DEADLINE_MS = 650;
const NEIGHBOURS = 100;
const LONGEST_QUESTION = 20_000;
const RRF_K = 60;

/** Searches by meaning, alone or fused with the words. When the vectors cannot take part, the words answer. */
export const byMeaning: Retriever = async (workspace, request) => {
  const neighbours = await findNeighbours(workspace, request);
  const served: Request = neighbours.rank ? request : { ...request, mode: "keyword" };
  return (view, selection) => retrieve(workspace, view, selection, served, neighbours);
};

async function findNeighbours(workspace: Workspace, request: Request): Promise<Neighbours> {
  const { settings } = workspace;
  if (!settings.config.embedder && request.mode === "hybrid")
    return { notice: "No embedder is set, so this answers by keyword." };
  let semantics: Semantics;
  try {
    semantics = semanticsOf(settings);
  } catch (error) {
    // An agent's shell often lacks the user's keys.
    if (!(error instanceof BacktrailError) || error.code !== "no_api_key") throw error;
    return { notice: `This answers by keyword only. ${error.message}` };
  }
  const { filter, hasPartFilter } = workspace.read((view) => vectorFilterOf(view, request, semantics));
  // One vector stands for all the wordings, so that they cost one request.
  const wordings = [request.query, ...(listOf(request.options.also) ?? [])];
  const question = wordings
    .flatMap((wording) => questionOf(wording) ?? [])
    .join("\n")
    .slice(0, LONGEST_QUESTION);
  if (question === "") return {};
  const caller = request.options.signal;
  const deadline = () => AbortSignal.any([AbortSignal.timeout(DEADLINE_MS), ...(caller ? [caller] : [])]);
  try {
    const early = semantics.isInProcess ? undefined : deadline();
    const text = createRedactor(settings.config.redaction).redact(question);
    const vector = await semantics.embedder.embedQuery(text, { signal: early ?? caller });
    const signal = early ?? deadline();
    const store = await semantics.openStore(vector.length, { signal, isLongLived: workspace.isLongLived });
    const limit = NEIGHBOURS * (hasPartFilter ? 5 : 1);
    const found = await store.query(vector, { limit, filter, signal });
    if (found.length === 0 && (await store.count({ signal })) === 0) {
      return { notice: "Nothing is embedded yet, so this answers by keyword. Run `backtrail embed`." };
    }
    return {
      rank: (view, selection, matches) =>
        fuse(request, semantics, resolve(view, selection, matches, found), matches),
    };
  } catch (error) {
    caller?.throwIfAborted();
    const isLate = error instanceof Error && error.name === "TimeoutError";
    if (!isLate && !(error instanceof SemanticError)) throw error;
    const cause = isLate
      ? `The embedder or vector store took over ${DEADLINE_MS} ms.`
      : (asOurError(error) as Error).message;
    return { notice: `This answers by keyword only. ${cause}` };
  }
}

/** The query without its exclusions, whose meaning is the opposite of what is sought. Null when it has no words. */
function questionOf(query: string): string | null {
  const typed = query.slice(0, LONGEST_QUESTION);
  const { clauses, excluded } = parseQuery(typed);
  if (clauses.length === 0) return null;
  const isExcluded = (chunk: string) => excluded.some(({ text }) => chunk.includes(text));
  return typed.replace(/(?:^|\s)-(?:["“][^"“”]*["”]|\S+)/g, (chunk) => (isExcluded(chunk) ? "" : chunk));
}

/** The store knows sessions, kinds and times. What is finer than that is checked on its results. */
function vectorFilterOf(
  view: View,
  request: Request,
  { isShared }: Semantics,
): { filter: VectorFilter; hasPartFilter: boolean } {
  const filter = filterFor(view, request);
  const { kinds, since, before, sessionId, branch, intents, inView, subagents } = filter;
  const selection = view.snapshot.select(filter);
  const namesSessions =
    selection.sessions < view.snapshot.select({ excludeSessionIds: filter.excludeSessionIds }).sessions;
  // In a shared store, sessions that only other machines have would take the places of ours.
  const sessionIds =
    namesSessions || isShared
      ? [
          ...view.snapshot.sessions
            .keys()
            .flatMap((each) => (selection.reaches(each.id) ? each.sessionId : [])),
          ...(sessionId === undefined ? [NO_SESSION] : []),
        ]
      : undefined;
  const caller = inView?.fromTurn === 0 ? view.snapshot.sessions.get(inView.session)?.sessionId : undefined;
  const excludeSessionIds = [...(filter.excludeSessionIds ?? []), ...(caller ? [caller] : [])];
  return {
    filter: { kinds, since, before, sessionIds, excludeSessionIds },
    hasPartFilter: Boolean(branch || intents || inView?.fromTurn || subagents),
  };
}

function resolve(view: View, selection: Selection, matches: Matches, found: readonly Neighbour[]): Ranked[] {
  const standing = ({ session, abandoned }: Ranked) =>
    2 * Number(matches.isAutomated(session)) + Number(abandoned);
  return found
    .flatMap(({ id, score }): Ranked | [] => {
      const part = partOfPoint(view, id);
      const traits = part !== undefined && matches.permits(part) && selection.describe(part);
      return traits ? { ...traits, score, explain: { similarity: score }, source: "semantic" } : [];
    })
    .sort((a, b) => standing(a) - standing(b));
}

function fuse(request: Request, { weight }: Semantics, similar: Ranked[], keyword: Ranking): Ranking {
  const byWords = request.mode === "hybrid" ? keyword.top(NEIGHBOURS * 5) : [];
  const wordRanks = new Map(byWords.map((each, index) => [each.part, index + 1]));
  const vectorRanks = new Map(similar.map((each, index) => [each.part, index + 1]));
  const matching = request.mode === "hybrid" ? keyword.parts() : new Int32Array();
  const byMeaning = new Map(
    similar.map(({ part }) => [part, matching.includes(part) ? "both" : "semantic"] as const),
  );
  const traits = new Map([...similar, ...byWords].map((each) => [each.part, each]));
  const share = (rank: number | undefined, weight: number) =>
    rank === undefined ? 0 : weight / (RRF_K + rank);
  const fused = fuseRankings([[...wordRanks.keys()], [...vectorRanks.keys()]], {
    k: RRF_K,
    weights: [1, weight],
  }).flatMap(({ id, score }): Ranked | [] => {
    const ranked = traits.get(id);
    const explain = { keyword: share(wordRanks.get(id), 1), semantic: share(vectorRanks.get(id), weight) };
    const source = byMeaning.get(id) ?? "keyword";
    return ranked ? { ...ranked, score, explain, source } : [];
  });
  if (request.rank.sort === "recent") fused.sort((a, b) => b.time - a.time);
  const parts = unionOf([matching, [...byMeaning.keys()]]);
  return {
    total: parts.length,
    parts: () => parts,
    byMeaning,
    top(count) {
      if (count <= fused.length || request.mode === "semantic") return fused.slice(0, count);
      const rest = keyword.top(count).flatMap((each, index): Ranked | [] => {
        const score = share(index + 1, 1);
        return traits.has(each.part) ? [] : { ...each, score, explain: { keyword: score, semantic: 0 } };
      });
      return [...fused, ...rest].slice(0, count);
    },
  };
}
