import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { markdownTable, verdict } from "../command/table.js";
import { duration, type SpeedRow } from "./rows.js";
import { argumentsOf, type MeasuredHistory } from "./subject.js";

export interface Section {
  title: string;
  rows: SpeedRow[];
  queries: MeasuredHistory["queries"];
}

export function describeMachine(): string {
  const hardware = `${availableParallelism()} × ${cpus()[0]?.model.trim()}, ${(totalmem() / 1e9).toFixed(0)} GB`;
  const system = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${hardware}, ${system}, load ${loadavg()[0]?.toFixed(1)} at the start`;
}

function rowsTable(rows: readonly SpeedRow[]): string {
  return markdownTable(
    ["Measure", "Figure", "Result", "Target", ""],
    rows.map(({ measure, figure, value, unit, target, met }) => [
      measure,
      figure,
      value === null ? "not measured" : `${Number(value.toFixed(value < 10 ? 2 : 1))}${unit}`,
      target === null ? "" : `${"atMost" in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`}${unit}`,
      verdict(met),
    ]),
  );
}

function queriesTable(queries: Section["queries"]): string {
  const cell = (value: number | undefined, format: (value: number) => string) =>
    value === undefined ? "" : format(value);
  return markdownTable(
    ["Group", "Query", "Matches", "Cold", "× bare", "Warm", "Overlap"],
    queries.map((query) => [
      query.group,
      `\`${argumentsOf(query).join(" ")}\``,
      cell(query.hits, String),
      cell(query.coldMs, duration),
      cell(query.timesBare, (ratio) => ratio.toFixed(1)),
      cell(query.warmMs, duration),
      cell(query.overlapPercent, (percent) => `${percent.toFixed(0)}%`),
    ]),
  );
}

export function sectionText({ title, rows, queries }: Section): string {
  const hasFigures = queries.some(
    (query) => (query.coldMs ?? query.warmMs ?? query.overlapPercent) !== undefined,
  );
  return [`## ${title}`, rowsTable(rows), ...(hasFigures ? [queriesTable(queries)] : [])].join("\n\n");
}

export function summaryText(sections: readonly Section[]): string {
  const judged = sections
    .flatMap(({ rows }) => rows)
    .filter(({ target, met }) => target !== null || met !== null);
  const tally = (met: boolean | null) => judged.filter((row) => row.met === met).length;
  return `${tally(true)} targets met, ${tally(false)} missed${tally(null) ? `, ${tally(null)} not measured` : ""}.`;
}
