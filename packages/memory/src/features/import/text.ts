import { counted, withCommas } from "../../core/text/format.js";
import type { ImportResult, LogResult } from "./schemas.js";

/** What `Memory.log` did, in one line. */
export function logText({ events, excluded }: LogResult): string {
  const [first] = events;
  const logged =
    first && events.length === 1
      ? `Logged ${first.type} ${first.event_id}${first.project ? ` in ${first.project}` : ""}.`
      : `Logged ${counted(events.length, "event")}.`;
  return excluded > 0 ? `${logged} Left out ${withCommas(excluded)}, as excluded or forgotten.` : logged;
}

/**
 * What an import did, in one line.
 *
 * @param noun - What it imports, such as `commit`.
 */
export function importText({ dryRun, sources, added, known, excluded }: ImportResult, noun: string): string {
  if (sources.length === 0) return `Found no ${noun}s to import. To read them from elsewhere, give a path.`;
  const from = sources.length === 1 ? sources[0] : counted(sources.length, "source");
  return [
    `${dryRun ? "Would add" : "Added"} ${counted(added, noun)} from ${from}.`,
    ...(known > 0 ? [`Already there: ${withCommas(known)}.`] : []),
    ...(excluded > 0 ? [`Excluded or forgotten: ${withCommas(excluded)}.`] : []),
  ].join(" ");
}
