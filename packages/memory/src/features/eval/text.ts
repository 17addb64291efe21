import { counted } from "../../core/text/format.js";
import type { EvalResult } from "./schemas.js";

export function evalText({ byHit, bySession, answerable, unanswerable, perQuery }: EvalResult): string {
  const cutOffs = Object.keys(byHit.precision);
  const heading = [
    "",
    "queries",
    ...cutOffs.map((k) => `P@${k}`),
    ...cutOffs.map((k) => `R@${k}`),
    "nDCG@10",
    "MRR",
  ];
  const row = (name: string, { queries, precision, recall, ndcg, mrr }: EvalResult["byHit"]) => [
    name,
    String(queries),
    ...[...Object.values(precision), ...Object.values(recall), ndcg, mrr].map((share) =>
      queries > 0 ? (share * 100).toFixed(1) : "-",
    ),
  ];
  const table = [heading, row("by hit", byHit), row("by session", bySession)].map(
    ([name = "", ...cells]) => name.padEnd(10) + cells.map((cell) => cell.padStart(8)).join(""),
  );
  return [
    `Scored ${perQuery.length} labelled ${perQuery.length === 1 ? "query" : "queries"}. Figures are percentages.`,
    ...table,
    `Marked strong: ${answerable.markedStrong} of ${counted(answerable.queries, "question")} with an answer.`,
    ...(unanswerable.queries > 0
      ? [`Marked weak or none: ${unanswerable.markedWeakOrNone} of ${unanswerable.queries} without one.`]
      : []),
  ].join("\n");
}
