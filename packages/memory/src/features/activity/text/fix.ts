import { counted, details, localTime, oneLine } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import { outcomeText } from "../../../read/digests/outcome-text.js";
import type { Fix, FixResult } from "../schemas.js";

const SHOWN_FILES = 5;
const SHOWN_LINES = 2;
const LINE_LENGTH = 160;
const REPLY_LENGTH = 320;

/** Earlier failures, each with what came of it. */
export function fixPassage({ fixes, total, signatures }: FixResult, style: Emphasis = PLAIN): Passage {
  const [first] = fixes;
  if (!first) {
    const why = signatures.map((signature) => `Looked for: ${signature}`);
    const tooShort =
      "Without its paths, numbers and ids, too little is left of that text. Give more of the error.";
    return { heading: "No earlier failure has that error", body: why.length > 0 ? why : [tooShort] };
  }
  const more = total > fixes.length ? `, of ${counted(total, "turn")} with that error` : "";
  return {
    heading: `${counted(fixes.length, "earlier failure")}${more}`,
    body: fixes.flatMap((fix) => ["", ...fixLines(fix, style)]),
    next: ["Read the first", (first.passed ?? first.failure).shortRef],
  };
}

function fixLines(fix: Fix, style: Emphasis): string[] {
  const { failure, passed, reply, outcome } = fix;
  const row = (label: string, text: string) => `  ${style.dim(label.padEnd(8))}${text}`;
  const line = (text: string) => oneLine(text, LINE_LENGTH);
  const hidden = fix.changes.length - SHOWN_FILES;
  const held = outcome && outcomeText(outcome);
  return [
    details(
      style.bold(oneLine(fix.title, 80) || "Untitled"),
      style.accent(line(fix.project)),
      localTime(failure.timestamp),
      fix.match !== "same" && "partial match",
      fix.abandoned && style.warning("abandoned"),
    ),
    row("Error", style.match(line(failure.error))),
    row(
      "From",
      details(
        line(failure.command) || "the prompt",
        Boolean(failure.exitCode) && `exit ${failure.exitCode}`,
        fix.attempts > 1 && `${fix.attempts} times`,
        style.dim(failure.shortRef),
      ),
    ),
    ...fix.changes
      .slice(-SHOWN_FILES)
      .flatMap(({ path, added, removed }) => [
        row("Changed", line(path)),
        ...removed.slice(0, SHOWN_LINES).map((text) => row("", `- ${line(text)}`)),
        ...added.slice(0, SHOWN_LINES).map((text) => row("", `+ ${line(text)}`)),
      ]),
    hidden > 0 && row("Changed", `and ${counted(hidden, "earlier file")}`),
    ...fix.commands.map(({ command }) => row("Ran", line(command))),
    row(
      "Passed",
      passed ? details(line(passed.command), style.dim(passed.shortRef)) : "no later run shows it",
    ),
    reply && row("Said", oneLine(reply.text, REPLY_LENGTH)),
    held && row("Held", outcome?.status === "reverted" ? style.warning(held) : held),
  ].filter((each) => typeof each === "string");
}
