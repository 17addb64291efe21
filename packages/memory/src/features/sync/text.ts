import { counted, headedList } from "../../core/text/format.js";
import type { SyncResult } from "./schemas.js";

export function syncText({
  folder,
  machines,
  sent,
  received,
  removed,
  forgets,
  waiting,
  damaged,
  mended,
  ignored,
}: SyncResult): string {
  const others = machines.flatMap(({ label, isThis }) => (isThis ? [] : label));
  const dropped = removed > 0 ? ` Removed ${counted(removed, "forgotten file")} from it.` : "";
  return [
    sent + received + removed === 0
      ? `Nothing new, here or in ${folder}.`
      : `Sent ${counted(sent, "file")} to ${folder}, and received ${received}.${dropped}`,
    ...(forgets > 0 ? [`Carried out ${counted(forgets, "forget")} from other machines.`] : []),
    others.length > 0 ? `Other machines: ${others.join(", ")}.` : "No other machine has synced with it yet.",
    ...headedList("Half copied, and left for next time:", waiting),
    ...headedList("Damaged there, and left out. A sync on the machine that wrote each replaces it:", damaged),
    ...headedList("Damaged there, and replaced:", mended),
    ...headedList(
      "Not written by Backtrail. Conflict copies are merged and cleaned, and other files are not read:",
      ignored,
    ),
  ].join("\n");
}
