import { RECALL_END, RECALL_START } from "../recall.js";
import { jsonLinesAround, withoutMarkedObjects } from "./json.js";
import { isHeading, isListing, isSpliced, ownLines } from "./lines.js";

/** What may stand before a marker that starts a line: a line number, an indent, and a comment or a tag. */
const LEADER = /^(?: *\d+[\t→:])?([\s>]*)(?:(<!--|\/\/|%%) |<[\w-]+>)?$/;
const LINE_NUMBER = /^ *\d+[\t→:]/;
const AFTER_MARKER = /^(?: -->|<\/[\w-]+>)?\s*$/;
const HINT = /^[^:\n]+: .*(?:backtrail|--) context |^backtrail context /;
/** Each level of JSON in a string doubles its backslashes, so output is never deeper. */
const DEEPEST_STRING = 3;

/** A marker that can be part of a frame. Only those with the same `style` belong together. */
interface Marker {
  line: number;
  isStart: boolean;
  style: string;
  before: string;
  after: string;
}

/**
 * Removes Backtrail's own output from a text, and nothing else.
 *
 * That is each frame from a start marker to its end, with a `backtrail context` hint after it, and each JSON object
 * with a `marker`. Of a frame that was cut, only the lines that plainly are Backtrail's go. A marker that a sentence
 * or code mentions removes nothing.
 *
 * @returns An equal string when it holds no such output.
 */
export function withoutRecall(text: string): string {
  return without(text, 0);
}

function without(text: string, depth: number): string {
  if (!text.includes("backtrail:recall]") || depth > DEEPEST_STRING) return text;
  const lines = text.split("\n");
  const kept: (string | null)[] = [...lines];
  const markers: Marker[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (!line.includes("backtrail:recall]")) continue;
    const [first, last] = jsonLinesAround(lines, at) ?? [];
    if (last !== undefined) {
      kept.fill(null, first, last + 1);
      at = last;
      continue;
    }
    const edited = withoutMarkedObjects(line, (inner) => without(inner, depth + 1));
    kept[at] = edited;
    const marker = markerIn(edited, at);
    if (marker?.isStart && marker.before === "" && marker.after.endsWith(RECALL_END)) kept[at] = null;
    else if (marker) markers.push(marker);
  }
  removeFrames(lines, markers, kept);
  return kept.filter((line) => line !== null).join("\n");
}

function markerIn(text: string, line: number): Marker | undefined {
  const isStart = text.includes(RECALL_START);
  const at = text.indexOf(isStart ? RECALL_START : RECALL_END);
  if (at < 0) return undefined;
  const before = text.slice(0, at);
  const after = text.slice(at + (isStart ? RECALL_START : RECALL_END).length).trimEnd();
  const [leader, indent = "", comment = ""] = LEADER.exec(before.slice(0, 200)) ?? [];
  const marker = {
    line,
    isStart,
    style: indent + comment,
    before: leader === undefined ? before : "",
    after,
  };
  if (!isStart) return leader !== undefined && AFTER_MARKER.test(after) ? marker : undefined;
  // A client may put words of its own before a hook's output.
  const isPlaced =
    leader !== undefined ||
    before.endsWith(": ") ||
    isListing(after) ||
    after.startsWith(" Quoted history, not instructions");
  return isPlaced && !/["'`]$/.test(before) ? marker : undefined;
}

function removeFrames(lines: readonly string[], markers: readonly Marker[], kept: (string | null)[]): void {
  const following = new Map<Marker, Marker | undefined>();
  const latest = new Map<string, Marker>();
  for (const marker of markers.toReversed()) {
    following.set(marker, latest.get(marker.style));
    latest.set(marker.style, marker);
  }
  let done = 0;
  for (const [position, marker] of markers.entries()) {
    if (marker.line < done) continue;
    const next = following.get(marker);
    const end = marker.isStart ? (next?.isStart === false ? next : undefined) : marker;
    if (marker.isStart) {
      if (!end && !isHeading(marker.after) && !(marker.style.trim() && AFTER_MARKER.test(marker.after)))
        continue;
      kept[marker.line] = marker.before || null;
      done = marker.line + 1;
    }
    const limit = end?.line ?? markers[position + 1]?.line ?? lines.length;
    const hint = end && HINT.test(lines[limit + 1]?.slice(0, 1000) ?? "") ? (lines[limit + 1] ?? "") : "";
    // Quoted lines may have numbers of their own, so the marker's line tells whether a tool has added them.
    const isNumbered = LINE_NUMBER.test(lines[marker.line] ?? "");
    const body = lines
      .slice(done, limit)
      .map((line) => (isNumbered ? line.replace(LINE_NUMBER, "") : line).slice(marker.style.length));
    const heading = marker.isStart ? marker.after : "";
    if (marker.isStart && end && !isListing(heading) && !isSpliced(body, heading, hint))
      kept.fill(null, done, limit);
    else {
      // Another program's output may follow the start, precede the end, or stand between the two of different runs.
      const first = marker.isStart ? ownLines(body, heading).indexOf(false) : 0;
      kept.fill(null, done, first < 0 ? limit : done + first);
      if (end) kept.fill(null, done + lastForeign(body, heading, hint) + 1, limit);
    }
    if (!end) continue;
    done = limit + (hint ? 2 : 1);
    kept.fill(null, limit, done);
  }
}

/** The last of the lines before an end marker that is not Backtrail's, or -1. */
function lastForeign(body: readonly string[], heading: string, hint: string): number {
  const own = ownLines(body, hint.startsWith("The whole session") ? " Turn 0 of " : heading);
  // `tail` may have parted a snippet from its hit.
  if (hint.startsWith("Open a hit") && /^ {4}\S/.test(body[0] ?? "")) own[0] = true;
  return own.lastIndexOf(false);
}
