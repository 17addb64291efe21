import { summarySections } from "@backtrail/activity";
import { abridged } from "../../core/text/format.js";

const SUMMARY_CHARACTERS = 6000;
/** With more sections than fit at this length, none would say anything. */
const SHORTEST_SECTION = 200;
/** A brief lists the requests itself. */
const REPEATS_BRIEF = /^.{0,8}All user messages/i;

/** A compaction's summary for a brief. Where it is too long, its longest sections are cut, so that each keeps a share. */
export function summaryInBrief(summary: string): string {
  const all = summarySections(summary);
  const whole = all.join("");
  if (whole.length <= SUMMARY_CHARACTERS || all.length * SHORTEST_SECTION > SUMMARY_CHARACTERS)
    return abridged(whole, SUMMARY_CHARACTERS);
  const sections = all.filter((section) => !REPEATS_BRIEF.test(section));
  let [left, count] = [SUMMARY_CHARACTERS, sections.length];
  for (const length of sections.map((section) => section.length).sort((a, b) => a - b)) {
    if (length > left / count) break;
    [left, count] = [left - length, count - 1];
  }
  const share = count > 0 ? Math.floor(left / count) : Infinity;
  return sections
    .map((section) => abridged(section, share))
    .join("")
    .trim();
}
