import { decodeLine, type TranscriptAdapter } from "@backtrail/adapters";
import type { ChangedSource } from "../core/parts/source.js";
import { lineBatches } from "../core/parts/source-lines.js";
import type { Job, JobMessage } from "./job.js";

/**
 * Reports a session that is left out because its folder is unknown. A file that cannot be read is reported as that,
 * since mending it may tell the folder, and a session in which nothing was said is worth no report.
 */
export function* leaveUnplaced(
  adapter: TranscriptAdapter,
  { sessionId, sources }: Job,
  isArchived: boolean,
): Generator<JobMessage> {
  let isMissed = isArchived;
  for (const source of sources) {
    const { path, stream } = source;
    try {
      const isSaid = stream.format === "lines" && saysAnything(adapter, source);
      isMissed ||= isSaid;
      // An excerpt may share its path with the transcript, whose outcome must stand.
      if (stream.excerpt === undefined || !sources.some((other) => other !== source && other.path === path))
        yield { type: "leftOut", path, outcome: isSaid ? "unknown-folder" : "orphan" };
    } catch (error) {
      yield { type: "leftOut", path, outcome: "unreadable", message: (error as Error).message };
    }
  }
  if (isMissed) yield { type: "unplaced", sessionId };
}

function saysAnything(adapter: TranscriptAdapter, source: ChangedSource): boolean {
  for (const { lines } of lineBatches(source))
    if (lines.some((line) => "oversized" in line || decodeLine(adapter, String(line)).length > 0))
      return true;
  return false;
}
