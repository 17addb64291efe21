// A client that imports another's session gives every record a new shape and id, so only the messages' words tell a copy.
import { opensTurn } from "@backtrail/schema";
import { type Lines, recordsOf } from "../folder/lines.js";
import type { StreamKind, TranscriptFormat } from "../folder/transcript-format.js";
import { hasHash, messageHashOf, type Trace } from "./traces.js";

/** Unrelated sessions can share a shorter message. */
const SHORTEST_TELLING = 40;

const holds = ({ own, forgotten }: Trace, text: string) => hasHash(own, messageHashOf(text, forgotten));

/** Of the traces of other clients' sessions, those of the sessions that this one was imported from. */
export function tracesOfOriginals(
  adapter: TranscriptFormat,
  sessionId: string,
  main: Lines,
  traces: readonly Trace[],
): Trace[] {
  if (traces.length === 0) return [];
  // An import that came after the `forget` is in no trace's list of forks.
  const [prompts, replies] = openingOfImport(adapter, sessionId, main);
  return traces.filter(
    (trace) =>
      trace.forks.includes(sessionId) ||
      (prompts.some((text) => holds(trace, text)) &&
        replies.some((text) => text.length >= SHORTEST_TELLING && holds(trace, text))),
  );
}

/** The messages of the leading turns that the client marked as imported. */
function openingOfImport(adapter: TranscriptFormat, sessionId: string, main: Lines) {
  const said: [prompts: string[], replies: string[]] = [[], []];
  const parser = adapter.createParser({ sessionId, role: "main", format: "lines" });
  for (const [record] of recordsOf(main)) {
    const events = parser.push(record);
    for (const event of events) {
      if (event.type !== "part") continue;
      if (event.part.type === "prompt") said[0].push(event.part.text);
      else if (event.part.type === "reply") said[1].push(event.part.text);
    }
    if (!events.some(({ type }) => type === "turn")) continue;
    if (!events.some((event) => event.type === "facts" && event.facts.importedTurns)) {
      said[0].pop();
      break;
    }
  }
  return said;
}

/**
 * The line at which an imported session's own turns start. Where the client does not mark what it imported, a turn
 * counts once one of its replies, or of a later turn's, is the original's: a prompt such as "go on" proves nothing.
 */
export function endOfImport(
  adapter: TranscriptFormat,
  stream: StreamKind,
  lines: Lines,
  traces: readonly Trace[],
): number {
  const parser = adapter.createParser(stream);
  const isSaid = (text: string) => traces.some((trace) => holds(trace, text));
  let end = 0;
  let isCopy = false;
  for (const [record, line] of recordsOf(lines)) {
    const events = parser.push(record);
    const parts = events.flatMap((event) => (event.type === "part" ? event.part : []));
    if (events.some(({ type }) => type === "turn")) {
      isCopy = events.some((event) => event.type === "facts" && event.facts.importedTurns);
      if (!isCopy && !parts.some((part) => opensTurn(part) && isSaid(part.text))) return end;
    } else isCopy ||= parts.some(({ type, text }) => type === "reply" && isSaid(text));
    if (isCopy) end = line + 1;
  }
  return end;
}
