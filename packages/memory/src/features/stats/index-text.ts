import type { IndexStats } from "../../core/refresh-schemas.js";
import { counted, localTime, size, withCommas } from "../../core/text/format.js";

export function statsText(stats: IndexStats): string {
  const skipped = Object.entries(stats.skipped).sort(([, a], [, b]) => b - a);
  const rows = [
    [
      "History",
      `${counted(stats.indexedSessions, "session")}, ${counted(stats.indexedSubagents, "sub-agent")}, ${counted(stats.indexedEvents, "logged event")}`,
    ],
    [
      "Read",
      `${size(stats.sourceBytes)} in ${counted(stats.indexedFiles, "file")}, ${counted(stats.totalRows, "part")}`,
    ],
    ...(stats.dbPath === ":memory:"
      ? [["Index", "in memory; nothing was written"]]
      : [
          ["Archive", size(stats.archiveSizeBytes)],
          ["Index", `${size(stats.dbSizeBytes)} at ${stats.dbPath}`],
        ]),
    ["Updated", localTime(stats.lastUpdate) || "never"],
    ...skipped.map(([reason, count], index) => [
      index === 0 ? "Skipped" : "",
      `${withCommas(count)} ${reason}`,
    ]),
  ];
  return rows.map(([name = "", value]) => `${name.padEnd(9)}${value}`).join("\n");
}
