import type { EvalResult } from "@backtrail/memory";
import { markdownTable, verdict } from "../command/table.js";
import { type RankedQuery, scoreAnswers } from "./score.js";
import type { Half } from "./sets.js";

/** One measure of one set, in percent. */
export interface RelevanceRow {
  set: string;
  half: Half;
  measure: string;
  queries: number;
  value: number;
  target: number | null;
  /** Null without a target, and where the target is for other queries than those that were run. */
  passed: boolean | null;
}

/** The floors for each public set as a whole. */
export const PUBLIC_TARGETS = {
  "locomo-5": { "turn recall@10": 76, "session nDCG@10": 84 },
  "longmemeval-s-50": { "session nDCG@10": 93 },
  "gitbugs-duplicates": { "nDCG@10": 55.6 },
} satisfies Record<string, Record<string, number>>;

/** The name of a public set, which is also that of its folder. */
export type PublicSet = keyof typeof PUBLIC_TARGETS;

/** The floors for the demo's held-out half. */
const DEMO_TARGETS = { "P@1": 80, "unanswerable marked weak or none": 85 };

type Figure = [measure: string, queries: number, share: number];

/** The measures of a public set. */
export function publicRows(set: PublicSet, half: Half, answers: readonly RankedQuery[]): RelevanceRow[] {
  const { document, session } = scoreAnswers(answers);
  const figures: Figure[] =
    set === "gitbugs-duplicates"
      ? [
          ["nDCG@10", document.queries, document.ndcg],
          ["recall@10", document.queries, document.recall],
        ]
      : [
          ["turn recall@10", document.queries, document.recall],
          ["turn nDCG@10", document.queries, document.ndcg],
          ["session nDCG@10", session.queries, session.ndcg],
        ];
  return rowsOf(set, half, figures, PUBLIC_TARGETS[set], half === "all");
}

/** The measures of one half of the demo's queries. */
export function demoRows(
  half: Half,
  { byHit, bySession, answerable, unanswerable }: EvalResult,
): RelevanceRow[] {
  const figures: Figure[] = [
    ["P@1", byHit.queries, byHit.precision[1] ?? Number.NaN],
    ["session P@1", bySession.queries, bySession.precision[1] ?? Number.NaN],
    ["nDCG@10", byHit.queries, byHit.ndcg],
    [
      "unanswerable marked weak or none",
      unanswerable.queries,
      unanswerable.markedWeakOrNone / unanswerable.queries,
    ],
    ["answerable marked strong", answerable.queries, answerable.markedStrong / answerable.queries],
  ];
  return rowsOf("demo", half, figures, DEMO_TARGETS, half === "heldout");
}

/** The rows as a Markdown table. */
export function relevanceTable(rows: readonly RelevanceRow[]): string {
  return markdownTable(
    ["Set", "Half", "Measure", "Queries", "Result", "Target", "Verdict"],
    rows.map(({ set, half, measure, queries, value, target, passed }) => [
      set,
      half,
      measure,
      String(queries),
      value.toFixed(1),
      String(target ?? ""),
      verdict(passed),
    ]),
  );
}

function rowsOf(
  set: string,
  half: Half,
  figures: readonly Figure[],
  targets: Readonly<Record<string, number>>,
  isJudged: boolean,
): RelevanceRow[] {
  return figures.map(([measure, queries, share]) => {
    const value = Number((100 * share).toFixed(2));
    const target = targets[measure] ?? null;
    return {
      set,
      half,
      measure,
      queries,
      value,
      target,
      passed: isJudged && target !== null ? value >= target : null,
    };
  });
}
