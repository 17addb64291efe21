import type {
  EphemerisImport,
  WikiAnswer,
  WikiApplyResult,
  WikiBuildResult,
  WikiCheckResult,
  WikiDigest,
  WikiInstructions,
  WikiPage,
  WikiPages,
  WikiPending,
} from "@backtrail/wiki/results";
import { counted, details, indented, oneLine } from "../../core/text/format.js";
import { type Display, quoted, step } from "../../core/text/passage.js";
import { readableRef, shortenedPage } from "../../read/context/readable-refs.js";
import type { WikiPendingOptions, WikiReadOptions } from "./options.js";

const MOST_LISTED = 30;
const MOST_PENDING = 50;

const noWiki = (display: Display) => `There is no wiki yet.${step(display, "Make one", "wiki", "build")}`;

function changeLines({
  created,
  updated,
  removed,
}: Pick<WikiBuildResult, "created" | "updated" | "removed">): string[] {
  const lines = Object.entries({ created, updated, removed }).flatMap(([verb, pages]) =>
    pages.map((page) => `  ${verb}  ${page}`),
  );
  return lines.length > MOST_LISTED + 1
    ? [...lines.slice(0, MOST_LISTED), `  and ${lines.length - MOST_LISTED} more`]
    : lines;
}

function changeSummary({
  created,
  updated,
  removed,
  dryRun,
  root,
}: Pick<WikiBuildResult, "created" | "updated" | "removed" | "dryRun" | "root">): string {
  const count = created.length + updated.length + removed.length;
  const where = `in ${root ?? "memory"}`;
  return count === 0
    ? `No page changed ${where}`
    : `${dryRun ? "Would change" : "Changed"} ${counted(count, "page")} ${where}`;
}

/** What `Memory.wikiBuild` did. */
export function wikiBuildText(result: WikiBuildResult, display: Display): string {
  const read = `read ${result.read} of ${counted(result.sources, "source")}`;
  const next =
    result.created.length > 0 && !result.dryRun ? step(display, "Read it", "wiki", "show", "index") : "";
  return [`${changeSummary(result)} (${read}).`, ...changeLines(result)].join("\n") + next;
}

/** What `Memory.wikiApply` did. */
export function wikiApplyText(result: WikiApplyResult): string {
  const { added, known, conflicts, unit, dryRun } = result;
  const claims = details(
    `${counted(added, "new claim")}`,
    known > 0 && `${known} known`,
    conflicts > 0 && counted(conflicts, "conflict"),
  );
  const cursor = unit === null ? [] : [`The cursor of ${unit} ${dryRun ? "would move" : "has moved"}.`];
  return [`${changeSummary(result)} (${claims}).`, ...changeLines(result), ...cursor].join("\n");
}

/** What `Memory.importEphemeris` did. */
export function ephemerisText(result: EphemerisImport): string {
  const { from, settings, cursors, dryRun } = result;
  return [
    `${changeSummary(result)}, from ${from}.`,
    ...changeLines(result),
    ...(settings.length > 0
      ? [
          `${dryRun ? "Would add" : "Added"} to config.json: ${settings.map((key) => `wiki.${key}`).join(", ")}.`,
        ]
      : []),
    `Ingested already: ${counted(cursors, "document")}. Cursors of transcripts are not imported.`,
  ].join("\n");
}

/** The list of pages. */
export function wikiPagesText({ exists, pages }: WikiPages, display: Display): string {
  if (!exists) return noWiki(display);
  return quoted([
    counted(pages.length, "page"),
    ...pages.map(({ page, title }) => `${page}  ${oneLine(title, 80)}`),
  ]);
}

/** A page's Markdown, with its refs shortened. */
export function wikiPageText(page: WikiPage): string {
  return quoted([shortenedPage(page)]);
}

/** The units that wait to be ingested. */
export function wikiPendingText(
  pending: WikiPending,
  display: Display,
  { limit = MOST_PENDING }: WikiPendingOptions,
): string {
  const { total } = pending;
  const units = pending.units.slice(0, limit);
  if (total === 0) return "No pending content to ingest.";
  const lines = units.map(({ unit, date, kind, project, title, turns, fromTurn }) =>
    details(
      unit,
      date,
      kind,
      project,
      turns !== null && `${counted(turns, "turn")}${fromTurn ? ` from ${fromTurn}` : ""}`,
      oneLine(title, 80),
    ),
  );
  const shown = units.length < total ? `, of which these are the oldest ${units.length}` : "";
  const next = units[0] ? step(display, "Read one", "wiki", "read", units[0].unit) : "";
  return quoted([`${counted(total, "pending unit")}${shown}`, ...lines]) + next;
}

/** One page of a digest. */
export function wikiDigestText(digest: WikiDigest, display: Display, { all }: WikiReadOptions): string {
  const { unit, date, kind, project, title, page, pages, cursor, references, entries } = digest;
  if (entries.length === 0 && cursor === null) return `Nothing in ${unit} is pending.`;
  const listed = (label: string, items: readonly string[]) =>
    items.length > 0 ? [`${label}: ${items.join("; ")}`] : [];
  const more = ["wiki", "read", unit, "--page", String(page + 1), ...(all ? ["--all"] : [])];
  const text = quoted([
    details(oneLine(title, 100), date, kind, project, `page ${page} of ${pages}`),
    `unit: ${unit}`,
    `cursor: ${cursor ?? "on a later page"}`,
    ...listed("links", references),
    ...entries.flatMap(({ label, role, shortRef, text, files, commits }) => [
      "",
      details(label, role, shortRef),
      indented(text, 1),
      ...listed("changed", files),
      ...listed("committed", commits),
    ]),
  ]);
  return text + (page < pages ? step(display, "Read on", ...more) : "");
}

/** The page-writing instructions, and the format of operations. */
export function wikiInstructionsText({ instructions, format }: WikiInstructions): string {
  return `${instructions}\n\n${format}`;
}

/** The passages of an answer and their sources, or that there is none. */
export function wikiAnswerText(
  { answerable, passages, sources, pages, question }: WikiAnswer,
  display: Display,
): string {
  if (!answerable) {
    const why = pages === 0 ? `: it has no pages yet.${step(display, "Make some", "wiki", "build")}` : ".";
    const words = [...(question.startsWith("-") ? ["--"] : []), question];
    return `Not in the wiki${why}${step(display, "Search all history", "search", ...words)}`;
  }
  return quoted([
    ...passages.flatMap(({ page, line, date, text, refs }, at) => [
      "",
      `${at + 1}. ${details(`${page}:${line}`, date)}`,
      indented(text, 3),
      ...refs.map((ref) => `   ${readableRef(ref)}`),
    ]),
    "",
    "Sources",
    ...sources.map((page) => `- ${page}`),
  ]);
}

/** The faults that a check found, each with its page and line. */
export function wikiCheckText({ pages, citations, faults }: WikiCheckResult, display: Display): string {
  if (pages === 0) return noWiki(display);
  const checked = `${counted(pages, "page")} and ${counted(citations, "citation")}`;
  if (faults.length === 0) return `No faults in ${checked}.`;
  return quoted([
    ...faults.map(({ page, line, type, text }) => `${page}:${line}: ${type}: ${oneLine(text, 200)}`),
    `${counted(faults.length, "fault")} in ${checked}.`,
  ]);
}
