import { parseLine } from "@backtrail/schema";
import { splitDamagedLine } from "@backtrail/schema/log";
import type { Restorer } from "../client.js";
import type { TranscriptAdapter } from "../contract.js";
import type { StreamIdentity } from "../stream.js";
import { fieldsOf } from "./editing.js";

/** Thinking is not among them, since a restore may have to drop it. */
const MESSAGES = new Set(["prompt", "reply", "toolCall", "toolResult"]);

/** A line of one state of a transcript. */
export interface Line {
  text: string;
  /** The same in every state of the file, whatever was masked or moved in it. */
  key: string;
  /** `message` is a reply, or a tool's call or result. `broken` is no record at all. */
  kind: "prompt" | "message" | "other" | "broken";
  time: string;
  isImported: boolean;
}

export function linesOf(
  adapter: TranscriptAdapter,
  { timeField = "timestamp" }: Restorer,
  stream: StreamIdentity,
  texts: readonly string[],
  isImported = false,
): Line[] {
  const parser = adapter.createParser(stream);
  const seen = new Map<string, number>();
  return texts.flatMap(piecesOf).flatMap((text): Line[] => {
    const record = parseLine(text);
    if (record === "blank") return [];
    if (typeof record === "string")
      return [{ text: text.replaceAll("\0", ""), key: text, kind: "broken", time: "", isImported }];
    const parts = parser.push(record).flatMap((event) => (event.type === "part" ? event.part.type : []));
    const kind = parts.includes("prompt")
      ? "prompt"
      : parts.some((type) => MESSAGES.has(type))
        ? "message"
        : "other";
    const { uuid, id, type, [timeField]: timestamp } = record;
    const time = typeof timestamp === "string" ? timestamp : "";
    const name = [uuid ?? id, type, time].map((each) => (typeof each === "string" ? each : "")).join(" ");
    const identity = uuid || id || time ? name : text;
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return [{ text, key: `${seen.get(identity)} ${identity}`, kind, time, isImported }];
  });
}

/** Each whole record of a damaged line gets a line of its own, where the client can read it. */
function piecesOf(line: string): string[] {
  return parseLine(line) === "invalid-json" ? splitDamagedLine(line).map(({ text }) => text) : [line];
}

export function isMessage({ kind }: Line): boolean {
  return kind === "prompt" || kind === "message";
}

/** Whether a later state of a file lacks messages that its client did not take back itself. */
export function hasLost(restorer: Restorer, earlier: readonly Line[], later: readonly Line[]): boolean {
  const kept = new Set(later.map(({ key }) => key));
  const lost = earlier.filter((line) => isMessage(line) && !kept.has(line.key));
  const [first] = lost;
  if (!first) return false;
  const known = new Set(earlier.map(({ key }) => key));
  if (later.some(({ kind, key }) => kind === "broken" && !known.has(key))) return true;
  const isRewind =
    restorer.rewindsByCutting &&
    kept.has(earlier[0]?.key ?? "") &&
    first.kind === "prompt" &&
    later.some(({ kind }) => kind === "prompt");
  if (isRewind) return false;
  // A client may take out a reply that broke off, but it then goes on.
  const goesOn = later.some((line) => isMessage(line) && line.time >= first.time && !known.has(line.key));
  return !goesOn || lost.some(({ kind }) => kind === "prompt");
}

/** The conversation that the states of a transcript hold together, given the oldest first. */
export function conversationOf(restorer: Restorer, states: readonly (readonly Line[])[]): readonly Line[] {
  return states.reduce(
    (earlier, later) => (hasLost(restorer, earlier, later) ? joined(restorer, earlier, later) : later),
    [],
  );
}

/** All of `earlier`, and then what is new in `later`. A record that both have is taken as `later` has it. */
function joined(restorer: Restorer, earlier: readonly Line[], later: readonly Line[]): Line[] {
  const added = new Map(later.flatMap((line) => (line.kind === "broken" ? [] : [[line.key, line] as const])));
  const start = earlier.map((line) => added.get(line.key) ?? line);
  for (const { key } of earlier) added.delete(key);
  if (added.size === 0) return start;
  const attach = restorer.continuation?.(
    start.map(({ text }) => parseLine(text)).filter((each) => typeof each !== "string"),
  );
  const rest = [...added.values()].flatMap((line) => {
    const change = attach?.(fieldsOf(parseLine(line.text)));
    if (change === null) return [];
    return change ? { ...line, text: JSON.stringify({ ...JSON.parse(line.text), ...change }) } : line;
  });
  return [...start, ...rest];
}
