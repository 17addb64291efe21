import { join } from "node:path";
import { groupBy } from "@backtrail/ranking";
import { parseLine, parseRef } from "@backtrail/schema";
import { readIfThere } from "@backtrail/schema/files";
import type { Settings } from "../../core/settings.js";
import { isOpening } from "./recall.js";
import type { Stats } from "./schemas.js";
import type { UsageRecord } from "./usage-log.js";

/** A place that is opened later than this after a hint was probably found some other way. */
const FOLLOWED_MS = 3_600_000;

/** One line of the log that the plugin's hook keeps. */
export interface GivenHint extends Pick<UsageRecord, "timestamp" | "session_id" | "project"> {
  kind: string;
  ref: string;
}

export function readGivenHints({ paths }: Settings): GivenHint[] {
  return `${readIfThere(join(paths.state, "hints.jsonl")) ?? ""}`.split("\n").flatMap((line) => {
    const record = parseLine(line);
    const isWhole =
      typeof record !== "string" &&
      [record.timestamp, record.kind, record.ref].every((each) => typeof each === "string");
    return isWhole ? (record as unknown as GivenHint) : [];
  });
}

/** How many hints of each kind were given, and how many had their ref opened soon after. */
export function hintsOf(given: readonly GivenHint[], uses: readonly UsageRecord[]): Stats["hints"] {
  const openings = groupBy(uses.filter(isOpening), ({ asked }) => asked && placeOf(asked));
  const wasOpened = ({ ref, timestamp }: GivenHint) =>
    openings.get(placeOf(ref))?.some((use) => {
      const delay = Date.parse(use.timestamp) - Date.parse(timestamp);
      return delay >= 0 && delay <= FOLLOWED_MS;
    });
  return [...groupBy(given, ({ kind }) => kind)]
    .map(([kind, hints]) => ({ kind, given: hints.length, opened: hints.filter(wasOpened).length }))
    .sort((a, b) => b.given - a.given);
}

/** An agent often opens the turn or the session around a ref, in place of the part that it names. */
function placeOf(target: string): string {
  const ref = parseRef(target);
  return ref?.type === "event" ? ref.eventId : (ref?.sessionId ?? target);
}
