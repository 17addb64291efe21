import { hostname } from "node:os";
import { matchingWords } from "@backtrail/ranking";
import { counted, details, localDay, oneLine, withCommas, wrapped } from "../core/text/format.js";
import { type Display, type Emphasis, isFiltered, recalled } from "../core/text/passage.js";
import { outcomeText } from "../read/digests/outcome-text.js";
import { NO_HISTORY } from "../read/sessions/text.js";
import { type SearchOptions, searchFilters } from "./options.js";
import type { Hit, SearchResult, SessionHits } from "./schemas.js";

const VERDICTS = {
  strong: undefined,
  weak: "Weak match: no one place holds all of the query.",
  none: "No good match: these share only a little with the query.",
};
const RESPELLED = "Weak match: the spelling is a guess.";

/** The reasons for skipping that can hide something said or done, and that the user did not choose. */
const UNREAD = new Set([
  "cut-text",
  "invalid-json",
  "malformed-record",
  "oversized-file",
  "oversized-line",
  "unreadable",
]);

const LISTING_HINT = "`backtrail sessions` shows the projects and their names.";

export function searchText(found: SearchResult, display: Display, options: SearchOptions): string {
  const { style } = display;
  const { totalHits, returnedHits, coverage } = found;
  const total = `${coverage.estimated ? "at most " : ""}${counted(totalHits, "hit")}`;
  const { offset = 0 } = options;
  const shown =
    offset > 0
      ? `${withCommas(offset + 1)} to ${withCommas(offset + returnedHits)}`
      : withCommas(returnedHits);
  const none = totalHits > 0 && offset > 0 ? `Nothing after ${withCommas(offset)} of ${total}` : "No hits";
  const count = returnedHits === 0 ? none : returnedHits < totalHits ? `${shown} of ${total}` : total;
  const heading = `${count} for "${oneLine(found.query, 80)}" in ${counted(found.sessionsSearched, "session")}`;
  const snippetLines = (snippet: string) =>
    wrapped(snippet, display.columns - 4).map(
      (line) =>
        `    ${options.regex || options.exact || !style.isColoured ? line : highlighted(line, found.query, style)}`,
    );
  const body = [
    ...remarksOn(found, display, options).map(style.warning),
    ...found.results.flatMap((result) => [
      "",
      titleLine(result, style),
      ...result.hits.flatMap((hit) => hitLines(hit, result, found, style, snippetLines)),
    ]),
    ...(returnedHits > 0 && returnedHits < totalHits ? moreLines(found, display) : []),
  ];
  const best = found.results[0]?.hits[0];
  return recalled(display, { heading, body, next: best && ["Open a hit", best.shortRef] });
}

function remarksOn(found: SearchResult, display: Display, options: SearchOptions): string[] {
  const hasFilter = isFiltered(options, searchFilters);
  const { coverage, returnedHits, excluded, missingWords } = found;
  const missing = missingWords
    .slice(0, 8)
    .map(
      ({ word, suggestions, searched }) =>
        oneLine(word, 60) +
        (searched
          ? ` (searched for ${searched} instead)`
          : suggestions.length > 0
            ? ` (did you mean ${suggestions.join(", ")}?)`
            : ""),
    );
  if (returnedHits === 0 && found.totalHits > 0 && options.offset) return [];
  const isRespelled = missingWords.some(({ searched }) => searched);
  const isMiss = returnedHits === 0 || found.confidence === "none";
  const hidden = found.confidence === "strong" && returnedHits > 0 ? 0 : coverage.hiddenByFilters;
  if (found.sessionsSearched === 0 && returnedHits === 0 && !(hidden > 0 && !hasFilter)) {
    const elsewhere = hidden > 0 ? ` They hide ${counted(hidden, "hit")}.` : "";
    const unread = unreadRemark(coverage);
    const empty = coverage.stale ? "Nothing is indexed yet." : NO_HISTORY;
    return [
      hasFilter ? `No session fits the filters.${elsewhere} ${LISTING_HINT}` : empty,
      ...(unread ? [unread] : []),
    ];
  }
  return [
    returnedHits > 0 && (isRespelled && found.confidence === "weak" ? RESPELLED : VERDICTS[found.confidence]),
    excluded.length > 0 && `Excluded: ${excluded.join(", ")}. To find such text, put it in double quotes.`,
    missing.length > 0 && `Found nowhere: ${missing.join(", ")}.`,
    hidden > 0 &&
      (options.fresh
        ? `Left out: ${counted(hidden, "hit")} that this session has seen${hasFilter ? ", or that the filters hide" : ""}. Drop ${display.option("fresh")} to repeat earlier hits.`
        : hasFilter
          ? `The filters hide ${counted(hidden, "hit")}.`
          : `Left out: ${counted(hidden, "hit")} in this session's own turns. ${display.option("includeCurrent")} shows them.`),
    isMiss && unreadRemark(coverage),
    isMiss && !options.regex && !options.exact && scanHint(found.query, display),
  ].filter((remark) => typeof remark === "string");
}

/** A miss proves less where history could not be read. */
function unreadRemark({ skipped, cut }: SearchResult["coverage"]): string | false {
  const unread = Object.entries({ ...skipped, "cut-text": cut })
    .filter(([reason, count]) => count > 0 && UNREAD.has(reason))
    .map(([reason, count]) => `${withCommas(count)} ${reason}`);
  return unread.length > 0 && `The index lacks some history: ${unread.join(", ")}.`;
}

function scanHint(query: string, { option, command }: Display): string | undefined {
  const text = query.trim().replace(/^"([^"]*)"$/, "$1");
  if (!text) return undefined;
  const advice = `Scan the archive for a substring (or a ${option("regex")})`;
  if (!command || text.length > 200 || /\p{Cc}/u.test(text))
    return `Scan the archive for a substring with ${option("exact")}, or for a pattern with ${option("regex")}.`;
  return `${advice}: ${command(["search", "--exact", ...(text.startsWith("-") ? ["--"] : []), text])}`;
}

/** How to reach the hits that are not shown, and where they lie, by the flags that would select them. */
function moreLines(
  { facets: { projects, kinds }, nextOffset, results }: SearchResult,
  { style, option }: Display,
): string[] {
  const choices = (flag: string, facet: typeof projects) =>
    facet.length > 1 &&
    `${flag} ${facet
      .slice(0, 4)
      .map(({ name, count }) => `${oneLine(name, 30)} (${withCommas(count)})`)
      .join(", ")}`;
  const narrowing = details(choices(option("project"), projects), choices(option("kind"), kinds));
  const fuller = results.find(({ totalHits = 0, hits }) => totalHits > hits.length);
  const id =
    results.length > 1 &&
    fuller &&
    /^backtrail:\/\/([^/#]+)/.exec(fuller.hits.find((hit) => hit.kind !== "event")?.shortRef ?? "")?.[1];
  const more = details(
    nextOffset !== null && `Next page: ${option("offset")} ${nextOffset}`,
    fuller?.sessionId &&
      (results.length > 1 || nextOffset === null) &&
      `All of one session's hits: ${option("session")} ${id || fuller.sessionId}`,
  );
  const lines = [more, narrowing && `Narrow with ${narrowing}`].filter(Boolean);
  return lines.length > 0 ? ["", ...lines.map(style.dim)] : [];
}

function titleLine(result: SessionHits, style: Emphasis): string {
  const title = oneLine(result.title, 70) || (result.sessionId === null ? "Events" : "Untitled");
  const day = result.sessionId !== null && localDay(result.hits[0]?.timestamp);
  if (result.hits[0]?.kind === "wiki") return style.bold(`Wiki: ${title}`);
  const { totalHits = 0, hits } = result;
  const share = totalHits > hits.length && `${hits.length} of ${counted(totalHits, "hit")}`;
  return details(style.bold(title), style.accent(result.project), result.provider, day, share);
}

function hitLines(
  hit: Hit,
  result: SessionHits,
  found: SearchResult,
  style: Emphasis,
  snippetLines: (snippet: string) => string[],
): string[] {
  const day = localDay(hit.timestamp);
  const label = details(
    [hit.kind, hit.toolName, hit.eventType].filter(Boolean).join(" "),
    hit.agentName && `agent ${oneLine(hit.agentName, 30)}`,
    (result.sessionId === null || day !== localDay(result.hits[0]?.timestamp)) && day,
    hit.machine !== undefined && hit.machine !== hostname() && `on ${oneLine(hit.machine, 30)}`,
    hit.abandoned && "abandoned",
    found.coverage.vectors && hit.source,
    hit.duplicateCount !== undefined && `and ${withCommas(hit.duplicateCount)} like it`,
  );
  const parts = Object.entries(hit.explain ?? {}).flatMap(([name, value]) =>
    value !== 0 ? `${name} ${value.toPrecision(2)}` : [],
  );
  return [
    `  ${label}  ${style.dim(hit.shortRef)}`,
    ...snippetLines(hit.snippet),
    ...(hit.supersededBy
      ? [
          style.warning(
            `    Superseded on ${localDay(hit.supersededBy.timestamp)}: ${oneLine(hit.supersededBy.title, 80)} (${hit.supersededBy.ref})`,
          ),
        ]
      : []),
    ...(hit.outcome ? [style.dim(`    ${outcomeText(hit.outcome)}`)] : []),
    ...(hit.explain ? [style.dim(`    score ${hit.score.toPrecision(3)} = ${parts.join(" + ")}`)] : []),
  ];
}

function highlighted(text: string, query: string, style: Emphasis): string {
  let shown = "";
  let from = 0;
  for (const { start, end } of matchingWords(query, text)) {
    shown += text.slice(from, start) + style.match(text.slice(start, end));
    from = end;
  }
  return shown + text.slice(from);
}
