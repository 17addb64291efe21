import { scoreRanking } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";
import type { Workspace } from "../../core/workspace.js";
import type { SearchOptions } from "../../search/options.js";
import type { QuietSearch } from "../../search/search.js";
import { type Judged, judge } from "./judge.js";
import { type LabelledQuery, readLabelledQueries } from "./labels.js";
import type { EvalOptions } from "./options.js";
import type { EvalResult } from "./schemas.js";

interface Run {
  id: string;
  confidence: string;
  byHit: Judged;
  bySession: Judged;
}

/** Enough hits to reach ten sessions. */
const DEPTH = 100;

export async function evaluate(
  workspace: Workspace,
  search: QuietSearch,
  path: string,
  options: EvalOptions,
): Promise<EvalResult> {
  const { mode, signal, onProgress } = options;
  const cutOffs = [options.k ?? [1, 5, 10, 20]].flat();
  const queries = readLabelledQueries(path);
  const warnings = new Set<string>();
  const limit = Math.max(DEPTH, ...cutOffs);
  const runs: Run[] = [];
  for (const query of queries) {
    runs.push(
      await ask(workspace, search, query, { limit, mode, signal }, warnings).catch((error) =>
        blame(path, query, error),
      ),
    );
    onProgress?.({ phase: "scoring", done: runs.length, total: queries.length });
  }
  const answerable = runs.filter((run) => hasAnswer(run.byHit) || hasAnswer(run.bySession));
  const unanswerable = runs.filter((run) => !answerable.includes(run));
  return {
    queries: runs.length,
    byHit: summarize(
      runs.map((run) => run.byHit),
      cutOffs,
    ),
    bySession: summarize(
      runs.map((run) => run.bySession),
      cutOffs,
    ),
    answerable: {
      queries: answerable.length,
      markedStrong: answerable.filter((run) => run.confidence === "strong").length,
    },
    unanswerable: {
      queries: unanswerable.length,
      markedWeakOrNone: unanswerable.filter((run) => run.confidence !== "strong").length,
    },
    perQuery: runs.map(({ id, confidence, byHit: { ranked, grades } }) => ({
      id,
      confidence,
      firstRelevantHit: ranked.findIndex((each) => (grades.get(each) ?? 0) > 0) + 1 || null,
    })),
    warnings: [...warnings],
  };
}

async function ask(
  workspace: Workspace,
  search: QuietSearch,
  query: LabelledQuery,
  options: SearchOptions,
  warnings: Set<string>,
): Promise<Run> {
  const { id, text, now, project } = query;
  // The calling session counts like any other, so that an agent and a person get the same figures.
  const found = await search(text, { ...options, now, project, includeCurrent: true });
  for (const notice of found.coverage.notices) warnings.add(notice);
  const hits = found.results
    .flatMap(({ sessionId, hits }) => hits.map((hit) => ({ ...hit, sessionId })))
    .sort((a, b) => b.score - a.score);
  return {
    id,
    confidence: found.confidence,
    ...workspace.read((view) => judge(view, query, hits, warnings)),
  };
}

/** A bad time or ref is a fault of the file, not of the command. */
function blame(path: string, { id }: LabelledQuery, cause: unknown): never {
  if (!(cause instanceof BacktrailError) || !/^(?:invalid_argument|ambiguous)/.test(cause.code)) throw cause;
  throw new BacktrailError(
    "invalid_labels",
    `Query ${id} of ${path}: ${cause.message.replace(/^now /, "time ")}`,
    { cause },
  );
}

function hasAnswer({ grades }: Judged): boolean {
  return [...grades.values()].some((grade) => grade > 0);
}

function summarize(all: Judged[], cutOffs: number[]): EvalResult["byHit"] {
  const judged = all.filter(hasAnswer);
  const mean = (measure: "precision" | "recall" | "ndcg" | "mrr", k: number) => {
    const sum = judged.reduce(
      (total, { ranked, grades }) => total + scoreRanking(ranked, grades, { k })[measure],
      0,
    );
    return Number((sum / (judged.length || 1)).toFixed(4));
  };
  const byCutOff = (measure: "precision" | "recall") =>
    Object.fromEntries(cutOffs.map((k) => [k, mean(measure, k)]));
  return {
    queries: judged.length,
    precision: byCutOff("precision"),
    recall: byCutOff("recall"),
    ndcg: mean("ndcg", 10),
    mrr: mean("mrr", 10),
  };
}
