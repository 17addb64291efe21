import { RECALL_START } from "../recall.js";

const FIELD = `"marker":"${RECALL_START}"`;
const PRETTY_FIELD = /^((?: *\d+[\t→])?)( +)"marker": "\[backtrail:recall\]",?\r?$/;
const PRETTY_LINE = /^ *(?:[{}[\]]+|(?:".*": )?(?:".*"|[-+.\de]+|true|false|null|[{}[\]]+)),?\r?$/;
/** The records that follow the header of a JSONL export. */
const EXPORT_RECORD = /^\{"type":"(?:turn|agent|file|chunk|end)",/;
/** The lines that follow the first of a JSON export. */
const EXPORT_LINE = /^(?:"(?:turn|agent|file|chunk)s":\[|\{"|\],$|"sha256":")/;

/** Where the string that opens at `start` ends, or -1 if it is cut. */
function stringEnd(line: string, start: number): number {
  for (let at = start + 1; at < line.length; at++) {
    if (line[at] === "\\") at++;
    else if (line[at] === '"') return at + 1;
  }
  return -1;
}

/**
 * Takes the objects with a `marker` out of a line of JSON, also one that is cut.
 *
 * @param inString - Does the same for a text that the line holds as a string, as some clients record output.
 */
export function withoutMarkedObjects(line: string, inString: (text: string) => string): string {
  const open: { start: number; isOwn: boolean }[] = [];
  let [kept, from, at, owned] = ["", 0, Math.max(line.search(/[{[]\s*["{]|^\s*"/), 0), 0];
  const replace = (start: number, end: number, text = "") => {
    kept += line.slice(from, Math.max(start, from)) + text;
    from = end;
  };
  while (at < line.length) {
    const inner = open.at(-1);
    if (line[at] === '"') {
      const end = stringEnd(line, at);
      if (end < 0) break;
      if (inner && !inner.isOwn && line.startsWith(FIELD, at)) {
        inner.isOwn = true;
        owned++;
      }
      const changed = owned === 0 && editedString(line.slice(at, end), inString);
      if (changed) replace(at, end, changed);
      at = end;
      continue;
    }
    if (line[at] === "{") open.push({ start: at, isOwn: false });
    else if (line[at] === "}" && open.pop()?.isOwn && inner && --owned === 0) replace(inner.start, at + 1);
    at++;
  }
  // What follows the cut may be another program's, so a string that never ends is kept.
  const cut = open.find(({ isOwn }) => isOwn);
  if (cut) replace(cut.start, line.lastIndexOf('"', at) + 1);
  return kept + line.slice(from);
}

function editedString(literal: string, edit: (text: string) => string): string | undefined {
  if (!literal.includes("backtrail:recall]") || !literal.includes("\\")) return undefined;
  try {
    const text: string = JSON.parse(literal);
    const edited = edit(text);
    return edited === text ? undefined : JSON.stringify(edited);
  } catch {
    return undefined;
  }
}

/** The first and last line of the JSON of several lines whose `marker` stands on line `at`, if there is one. */
export function jsonLinesAround(
  lines: readonly string[],
  at: number,
): [first: number, last: number] | undefined {
  const line = lines[at] ?? "";
  const lastWhile = (test: (line: string) => boolean) => {
    let last = at;
    while (last + 1 < lines.length && test(lines[last + 1] ?? "")) last++;
    return last;
  };
  if (/^\{(?:"type":"header",)?"format":"backtrail-session"/.test(line))
    return [at, lastWhile((next) => (line.startsWith('{"type"') ? EXPORT_RECORD : EXPORT_LINE).test(next))];
  const [, number, indent] = PRETTY_FIELD.exec(line) ?? [];
  if (!indent) return undefined;
  // Tools that read a file put a number before each line.
  const bare = (each = "") => (number ? each.replace(/^ *\d+[\t→]/, "") : each);
  const last = lastWhile((next) => bare(next).startsWith(indent) && PRETTY_LINE.test(bare(next)));
  const isClosed = bare(lines[last + 1]).startsWith(`${indent.slice(2)}}`);
  return [bare(lines[at - 1]).trim() === "{" ? at - 1 : at, isClosed ? last + 1 : last];
}
