import type { Hit, SearchResult, SessionHits } from "@backtrail/memory";
import { parseQuery, tokenize } from "@backtrail/ranking";
import type { Display } from "../args/command.js";
import type { Style } from "../terminal/style.js";
import { counted, details, grouped, localDay, oneLine, shellWord } from "./format.js";
import { recalled } from "./recall.js";

const VERDICTS = {
  strong: undefined,
  weak: "Weak match: no one place holds all of the query.",
  none: "No good match: these share only a little with the query.",
};

export function searchText(found: SearchResult, display: Display, isScan: boolean): string {
  const { style } = display;
  const { totalHits, returnedHits, coverage } = found;
  const total = `${coverage.estimated ? "at most " : ""}${counted(totalHits, "hit")}`;
  const count =
    returnedHits === 0
      ? "No hits"
      : returnedHits < totalHits
        ? `${grouped(returnedHits)} of ${total}`
        : total;
  const heading = `${count} for "${oneLine(found.query, 80)}" in ${counted(found.sessionsSearched, "session")}`;
  const highlight = isScan ? (text: string) => text : highlighter(found.query, style);
  const body = [
    ...remarksOn(found, display, isScan).map(style.warning),
    ...found.results.flatMap((result) => [
      "",
      titleLine(result, style),
      ...result.hits.flatMap((hit) => hitLines(hit, result, found, style, highlight)),
    ]),
  ];
  const best = found.results[0]?.hits[0];
  return recalled(display, heading, body, best && ["Open a hit", best.shortRef]);
}

function remarksOn(found: SearchResult, { repeatedFlags }: Display, isScan: boolean): string[] {
  const { coverage, returnedHits, excluded, missingWords } = found;
  const missing = missingWords
    .slice(0, 8)
    .map(
      ({ word, suggestions }) =>
        oneLine(word, 60) + (suggestions.length > 0 ? ` (did you mean ${suggestions.join(", ")}?)` : ""),
    );
  const hasNoHistory = found.sessionsSearched === 0 && coverage.hiddenByFilters === 0;
  const isMiss = returnedHits === 0 || found.confidence === "none";
  return [
    returnedHits > 0 && VERDICTS[found.confidence],
    excluded.length > 0 && `Excluded: ${excluded.join(", ")}. To find such text, put it in double quotes.`,
    missing.length > 0 && !hasNoHistory && `Found nowhere: ${missing.join(", ")}.`,
    coverage.hiddenByFilters > 0 &&
      found.confidence !== "strong" &&
      `Filters or the current session's own turns hide ${counted(coverage.hiddenByFilters, "more hit")}.`,
    hasNoHistory && !repeatedFlags && "No sessions were found to search. Check the filters, or try --demo.",
    isMiss &&
      !isScan &&
      !hasNoHistory &&
      found.query.length < 200 &&
      `For a substring, scan the archive: backtrail search --exact ${shellWord(found.query)}${repeatedFlags} (or --regex).`,
  ].filter((remark) => typeof remark === "string");
}

function titleLine(result: SessionHits, style: Style): string {
  const title = oneLine(result.title, 70) || (result.sessionId === null ? "Events" : "Untitled");
  const day = result.sessionId !== null && localDay(result.hits[0]?.timestamp);
  return details(style.bold(title), style.accent(result.project), result.provider, day);
}

function hitLines(
  hit: Hit,
  result: SessionHits,
  found: SearchResult,
  style: Style,
  highlight: (text: string) => string,
): string[] {
  const day = localDay(hit.timestamp);
  const label = details(
    [hit.kind, hit.toolName, hit.eventType].filter(Boolean).join(" "),
    hit.agentName && `agent ${oneLine(hit.agentName, 30)}`,
    (result.sessionId === null || day !== localDay(result.hits[0]?.timestamp)) && day,
    hit.abandoned && "abandoned",
    found.coverage.vectors && hit.source,
    hit.duplicates && "repeated",
  );
  const parts = Object.entries(hit.explain ?? {}).flatMap(([name, value]) =>
    value > 0 ? `${name} ${value.toPrecision(2)}` : [],
  );
  return [
    `  ${label}  ${style.dim(hit.shortRef)}`,
    `    ${highlight(hit.snippet)}`,
    ...(hit.explain ? [style.dim(`    score ${hit.score.toPrecision(3)} = ${parts.join(" + ")}`)] : []),
  ];
}

function highlighter(query: string, style: Style): (text: string) => string {
  if (style.match("x") === "x") return (text) => text;
  const { clauses } = parseQuery(query);
  const terms = new Set(clauses.flatMap((clause) => clause.tokens.flatMap((token) => token.terms)));
  const prefixes = clauses.flatMap((clause) =>
    clause.type === "prefix" ? (clause.tokens.at(-1)?.parts.at(-1) ?? []) : [],
  );
  return (text) => {
    let shown = "";
    let end = 0;
    for (const token of tokenize(text)) {
      if (
        !token.terms.some((term) => terms.has(term)) &&
        !token.parts.some((part) => prefixes.some((prefix) => part.startsWith(prefix)))
      )
        continue;
      shown += text.slice(end, token.start) + style.match(text.slice(token.start, token.end));
      end = token.end;
    }
    return shown + text.slice(end);
  };
}
