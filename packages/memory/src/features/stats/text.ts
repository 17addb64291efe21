import { counted, details, oneLine, withCommas } from "../../core/text/format.js";
import { type Display, type Emphasis, quoted } from "../../core/text/passage.js";
import { tokensText } from "../../core/text/tokens.js";
import type { Stats } from "./schemas.js";

const ROWS = { projects: 10, days: 14 };
const PATTERNS = {
  searchThenOpen: "searched, then opened",
  searchOnly: "only searched",
  openOnly: "only opened",
  other: "did neither",
};

const TOKEN_COLUMNS = ["fresh in", "cache writes", "cache reads", "out"];

/** A dash stands for a count that was not recorded. */
function tokenCells({ freshInput, cacheWrite, cacheRead, output }: Stats["totals"]["tokens"]): string[] {
  return [freshInput, cacheWrite, cacheRead, output].map((count) =>
    count === undefined ? "-" : withCommas(count),
  );
}

const percent = (share: number) => `${Math.round(share * 100)}%`;

export function historyStatsText(stats: Stats, display: Display): string {
  const { style } = display;
  const { totals, projects, providers, models, days } = stats;
  const rows = (title: string, named: [string, Stats["totals"]][]) =>
    table(
      style,
      [title, "sessions", "turns", ...TOKEN_COLUMNS],
      named.map(([name, { sessions, turns, tokens }]) => [
        oneLine(name, 48) || "(none)",
        ...[sessions, turns].map(withCommas),
        ...tokenCells(tokens),
      ]),
    );
  const nameOf = ({ project, projectId }: Stats["projects"][number]) =>
    projects.filter((other) => other.project === project).length > 1 ? `${project} (${projectId})` : project;
  const hidden = [
    projects.length > ROWS.projects && counted(projects.length - ROWS.projects, "more project"),
    days.length > ROWS.days && counted(days.length - ROWS.days, "earlier day"),
  ].filter(Boolean);
  const heading = details(
    counted(totals.sessions, "session"),
    counted(totals.turns, "turn"),
    counted(totals.compactions, "compaction"),
    tokensText(totals.tokens),
  );
  const states = Object.entries(stats.states).map(([state, count]) => `${withCommas(count)} ${state}`);
  return quoted(
    [
      ...(states.length > 0 ? [details(...states)] : []),
      ...rows(
        "Project",
        projects.slice(0, ROWS.projects).map((each) => [nameOf(each), each]),
      ),
      ...rows(
        "Provider",
        providers.map((each) => [each.provider, each]),
      ),
      ...table(
        style,
        ["Model", ...TOKEN_COLUMNS],
        [
          ...models.map(({ model, tokens }) => [
            oneLine(model ?? "(not recorded)", 48),
            ...tokenCells(tokens),
          ]),
          ...(models.length > 1 ? [["All", ...tokenCells(totals.tokens)]] : []),
        ],
      ),
      ...rows(
        "Day",
        days.slice(-ROWS.days).map((each) => [each.day, each]),
      ),
      ...(hidden.length > 0 ? ["", style.dim(`--json also has ${hidden.join(" and ")}.`)] : []),
      "",
      ...recallLines(stats.recall, style),
      ...table(
        style,
        ["Hint", "given", "then opened", "share"],
        stats.hints.map(({ kind, given, opened }) => [
          oneLine(kind, 20),
          withCommas(given),
          withCommas(opened),
          percent(opened / given),
        ]),
      ),
    ],
    heading,
    style,
  );
}

function recallLines(recall: Stats["recall"], style: Emphasis): string[] {
  if (recall.calls === 0) return ["No recall has been logged on this machine."];
  const via = Object.entries(recall.via).map(([name, count]) => `${withCommas(count)} by ${name}`);
  const patterns = Object.entries(PATTERNS).map(([name, label]) => {
    const count = recall.patterns[name as keyof typeof PATTERNS];
    return count > 0 && `${withCommas(count)} ${label}`;
  });
  return [
    details(
      `${style.bold("Recall")}: ${counted(recall.calls, "call")}`,
      ...via,
      `${percent(recall.emptyRate)} empty`,
    ),
    `Callers: ${details(...patterns)}`,
    ...table(
      style,
      ["Tool", "calls", "mean results", "empty"],
      recall.tools.map((each) => [
        each.tool,
        withCommas(each.calls),
        each.meanResults.toFixed(1),
        percent(each.emptyRate),
      ]),
    ),
    ...table(
      style,
      ["Query", "calls"],
      recall.topQueries.map(({ name, count }) => [oneLine(name, 60), withCommas(count)]),
    ),
  ];
}

/** Names on the left, and figures to the right. Nothing when there are no rows. */
function table(style: Emphasis, header: string[], rows: string[][]): string[] {
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    cells.map((cell, column) => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  ");
  return rows.length === 0 ? [] : ["", style.bold(line(header)), ...rows.map(line)];
}
