import { cut } from "@backtrail/ranking";
import type { EventInput } from "@backtrail/schema";

const SUMMARY_CHARACTERS = 8000;

/** The two events of a compaction. `key` is that of its summary's part, which forks and rebuilds keep. */
export function compactionEvents(key: number, text: string, trigger = "unknown"): EventInput[] {
  const idOf = (number: number) => `act-${(number % 2 ** 48).toString(16).padStart(12, "0")}`;
  return [
    {
      event_id: idOf(key),
      type: `milestone_compaction_${trigger}`,
      summary: trigger === "unknown" ? "Context compacted" : `Context compacted (${trigger})`,
      salience: 0.4,
    },
    {
      event_id: idOf(key + 1),
      type: "derived_compaction_summary",
      summary: cut(text, SUMMARY_CHARACTERS),
      salience: 0.35,
      summary_truncated: text.length > SUMMARY_CHARACTERS,
      canonical: false,
    },
  ];
}
