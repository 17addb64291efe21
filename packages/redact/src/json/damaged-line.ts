/** A stretch of a line: a whole JSON object, or what lies between such objects. */
export interface LinePiece {
  text: string;
  isRecord: boolean;
}

/** Each object that a cut left open costs a pass over the line. The limit keeps the time linear. */
const MOST_OPEN_OBJECTS = 64;

/**
 * Splits a damaged line of JSONL into its whole records and the scraps around them, which join to the line again.
 * A writer that is killed leaves half a record or a run of zeros, and the next record lands on the same line.
 *
 * @param isEnded - False when more may yet be written to the line.
 */
export function splitDamagedLine(line: string, isEnded = true): LinePiece[] {
  const pieces: LinePiece[] = [];
  const opening = /\{\s*"[\w$-]+"\s*:/g;
  let taken = 0;
  let open = 0;
  for (let match = opening.exec(line); match && open < MOST_OPEN_OBJECTS; match = opening.exec(line)) {
    const start = match.index;
    const end = endOfObject(line, start);
    const text = line.slice(start, end);
    const object = end > start ? parsed(text) : undefined;
    if (!object) {
      open++;
      continue;
    }
    opening.lastIndex = end;
    const next = line.slice(end, end + 64).trimStart()[0];
    if (next !== undefined && ",]}".includes(next)) continue;
    // Where a value is due, this is either the last field of the half record, or a record that follows it.
    const isValueDue = /[:,[]$/.test(line.slice(Math.max(start - 64, 0), start).trimEnd());
    if (isValueDue && !(isEnded && next === undefined && ("timestamp" in object || "sessionId" in object)))
      continue;
    if (start > taken) pieces.push({ text: line.slice(taken, start), isRecord: false });
    pieces.push({ text, isRecord: true });
    taken = end;
  }
  if (taken < line.length) pieces.push({ text: line.slice(taken), isRecord: false });
  return pieces;
}

/** Where the brace at `start` is closed, or `start` if it never is. */
function endOfObject(line: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < line.length; at++) {
    const character = line[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += Number(character === "\\");
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return start;
}

function parsed(text: string): object | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
