import { cut } from "@backtrail/ranking";
import type { EventInput } from "@backtrail/schema";
import { actionId } from "./id.js";

const SUMMARY_CHARACTERS = 8000;

/** The two events of a compaction. `key` is that of its summary's part, which forks and rebuilds keep. */
export function compactionEvents(key: number, text: string, trigger = "unknown"): EventInput[] {
  return [
    {
      event_id: actionId(key),
      type: `milestone_compaction_${trigger}`,
      summary: trigger === "unknown" ? "Context compacted" : `Context compacted (${trigger})`,
      salience: 0.4,
    },
    {
      event_id: actionId(key + 1),
      type: "derived_compaction_summary",
      summary: cut(text, SUMMARY_CHARACTERS),
      salience: 0.35,
      summary_truncated: text.length > SUMMARY_CHARACTERS,
      canonical: false,
    },
  ];
}
