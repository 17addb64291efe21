import { BacktrailError } from "../error.js";
import { EVENT_FORMAT, isLogHeader } from "../events/header.js";
import { isLaterVersion } from "../files/version.js";
import { isRecord } from "../record.js";
import type { TextPrint } from "./text-prints.js";

const NEWEST_VERSION = 2;

/** The record of one `forget`: a line of `events/<machine>/tombstones.jsonl`. */
export interface Tombstone {
  event_id: string;
  type: "tombstone";
  timestamp: string;
  /** The format of this record. */
  tombstone_version: number;
  /** The ids of sessions that are forgotten whole, and of their sub-agents. */
  sessions?: string[];
  /** Sessions that keep their later turns, each with the first and last time held of it, in epoch milliseconds. */
  spans?: Record<string, [from: number, to: number]>;
  /** Hashes of project names and ids. */
  projects?: string[];
  /** The end of the period that was named. */
  before?: string;
  /** Sessions that began in that period and went on after it. They stay, even where only their start is held. */
  kept?: string[];
  /** What the forgetting machine had not seen is forgotten only if it is earlier than this. */
  until?: string;
  /** The ids of forgotten events that are later than `until`. */
  events?: string[];
  /** A text that is matched byte for byte. */
  text?: TextPrint;
  /** The spellings of texts that are matched whatever their case, line ends, colour codes and URL encoding. */
  texts?: TextPrint[];
}

/**
 * The format version that a tombstone needs. A reader of version 1 would skip the newer fields and forget the wrong
 * things, so a tombstone that has them is of version 2, at which that reader stops.
 */
export function versionFor({ until, texts }: Partial<Tombstone>): number {
  return until || texts ? NEWEST_VERSION : 1;
}

/** Empty for the header of a log. */
export function parseTombstone(line: string, file: string, number: number): Tombstone[] {
  let value: unknown;
  try {
    value = JSON.parse(line.trim());
  } catch {
    // Reported below.
  }
  const isNewer = isLogHeader(value)
    ? isLaterVersion(value.backtrail_log, EVENT_FORMAT)
    : isRecord(value) && isLaterVersion(value.tombstone_version, NEWEST_VERSION);
  if (isNewer)
    throw new BacktrailError("newer_format", `${file} was written by a newer release. Upgrade Backtrail.`);
  if (isLogHeader(value)) return [];
  if (isTombstone(value)) {
    // Any other number is a flipped bit, and the fields tell what it was.
    const isSound = value.tombstone_version === 1 || value.tombstone_version === NEWEST_VERSION;
    return [isSound ? value : { ...value, tombstone_version: versionFor(value) }];
  }
  throw new BacktrailError(
    "damaged_file",
    `Line ${number} of ${file} is damaged. It says what was forgotten: copy the file from another machine, or delete the line and run that \`backtrail forget\` again.`,
  );
}

function isTombstone(value: unknown): value is Tombstone {
  if (!isRecord(value) || typeof value.tombstone_version !== "number") return false;
  const { event_id: id, timestamp, sessions = [], projects = [], before = timestamp, text } = value;
  const { until = timestamp, events = [], kept = [], spans = {}, texts = [] } = value;
  const isSpan = (span: unknown) => Array.isArray(span) && span.length === 2 && span.every(Number.isFinite);
  const isTime = (time: unknown) => typeof time === "string" && !Number.isNaN(Date.parse(time));
  const isNames = (names: unknown) =>
    Array.isArray(names) && names.every((name) => typeof name === "string" && name !== "");
  const isPrint = (print: unknown) =>
    isRecord(print) &&
    Number.isSafeInteger(print.length) &&
    Number(print.length) > 0 &&
    (print.window === undefined || (Number.isSafeInteger(print.window) && Number(print.window) > 0)) &&
    typeof print.salt === "string" &&
    typeof print.hash === "string" &&
    /^[\da-f]{32} [\da-f]{68}$/.test(`${print.salt} ${print.hash}`);
  return (
    typeof id === "string" &&
    [timestamp, before, until].every(isTime) &&
    [sessions, projects, events, kept].every(isNames) &&
    isRecord(spans) &&
    Object.values(spans).every(isSpan) &&
    Array.isArray(texts) &&
    texts.every(isPrint) &&
    (text === undefined || isPrint(text))
  );
}
