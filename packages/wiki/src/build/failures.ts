import { code, literal } from "../markdown/write.js";
import { cite } from "../pages/citations.js";
import { counted, joinedWithAnd } from "../pages/layout.js";
import type { Built } from "../pages/merge.js";
import type { ProjectPractice } from "../source.js";
import { clipped, givesReason } from "../text.js";
import { gistOf } from "./quotes.js";

/** In sessions. */
const COMMON_FAILURE = 3;
const MOST_FAILURES = 8;
const SHORT_COMMAND = 80;
/** What follows a command in its line to cut its output short or to hand in that day's work. Nobody needs it again. */
const AFTERWARDS = / *(?:(?:&&|;) *git (?:add|commit|push)\b|2>&1|\| *(?:tail|head)\b).*/s;
/** A flag that an agent guessed wrongly. It is only worth a warning once that has become a habit. */
const SLIP = /\b(?:unknown|unrecogni[sz]ed|invalid) (?:flag|option)\b/i;

/** The failures of which history knows the way out, or the cause. */
export function failureItems(failures: ProjectPractice["failures"] = []): Built[] {
  return failures.flatMap(failureItem).slice(0, MOST_FAILURES);
}

/** One edit mends one case of an error, so it is only told with a cause, and of a common error. */
function failureItem({ diagnosis, fix, command, ...failure }: ProjectPractice["failures"][number]): Built[] {
  if (SLIP.test(failure.error) && failure.sessions < COMMON_FAILURE) return [];
  const said = diagnosis ? gistOf(diagnosis.text) : "";
  const isExplained = givesReason(said);
  const isUnderstood = isExplained || failure.error.includes("command not found");
  if (!fix?.commands.length && !(isUnderstood && failure.sessions >= COMMON_FAILURE)) return [];
  const shown = (line: string) => code(clipped(line.replace(AFTERWARDS, ""), 160));
  const remedy = fix?.commands.length
    ? `running ${joinedWithAnd(fix.commands.map(shown))}`
    : `changing ${joinedWithAnd(fix?.files.map(code) ?? [])}`;
  const error = clipped(failure.error.replace(/\s*[─━═=-]{4,}.*/, ""), 200);
  const after = command && command.length <= SHORT_COMMAND ? `, such as from ${shown(command)}` : "";
  const sentences = [
    `${code(error)} showed in ${counted(failure.sessions, "session")}${after}.${cite(failure)}`,
    diagnosis && isExplained && `“${literal(clipped(said, 300))}”${cite(diagnosis)}`,
    fix && `Once fixed by ${remedy}.${cite(fix)}`,
  ];
  return error ? [{ key: failure.error, text: `- ${sentences.filter(Boolean).join(" ")}` }] : [];
}
