import { counted, details, localTime, oneLine } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import { outcomeText } from "../../../read/digests/outcome-text.js";
import type { Fix, FixResult } from "../schemas.js";

const SHOWN_FILES = 5;
const SHOWN_LINES = 2;
const LINE_LENGTH = 160;
const REPLY_LENGTH = 320;

/** Earlier failures, each with what came of it. */
export function fixPassage(
  { fixes, total, signatures, alternatives }: FixResult,
  style: Emphasis = PLAIN,
): Passage {
  const [first] = fixes;
  if (alternatives.length > 0) {
    return {
      heading: "That text fits many different errors. Give more of the one that you mean",
      body: alternatives.map((signature) => `  ${oneLine(signature, LINE_LENGTH)}`),
    };
  }
  if (!first) {
    const why = signatures.map((signature) => `Looked for: ${signature}`);
    const tooShort = "That text says too little to tell one failure from another. Give more of the error.";
    return { heading: "No earlier failure has that error", body: why.length > 0 ? why : [tooShort] };
  }
  const more = total > fixes.length ? `, of ${counted(total, "turn")} with that error` : "";
  return {
    heading: `${counted(fixes.length, "earlier failure")}${more}`,
    body: fixes.flatMap((fix) => ["", ...fixLines(fix, style)]),
    next: ["Read the first", (first.passed ?? first.failure).shortRef],
  };
}

/** The failures that keep coming back, each with its latest fix in brief. */
export function recurringPassage({ fixes }: FixResult, style: Emphasis = PLAIN): Passage {
  const [first] = fixes;
  if (!first) return { heading: "No failure has shown in more than one session", body: [] };
  const linesOf = ({ failure, recurrence, project, status, changes, commands }: Fix) => {
    const remedy = commands.at(-1)?.command ?? changes.map(({ path }) => path).join(", ");
    const sessions = counted(recurrence?.sessions ?? 1, "session");
    return [
      "",
      style.match(oneLine(failure.error, LINE_LENGTH)),
      `  ${details(sessions, `last ${localTime(recurrence?.last ?? null)}`, style.accent(oneLine(project, 80)), style.dim(failure.shortRef))}`,
      `  ${status === "fixed" ? `Once fixed by ${commands.length > 0 ? "running" : "changing"} ${oneLine(remedy, LINE_LENGTH)}` : "No fix is known"}`,
    ];
  };
  return {
    heading: `${counted(fixes.length, "failure")} that came back`,
    body: fixes.flatMap(linesOf),
    next: ["Read the first", first.failure.shortRef],
  };
}

function resultOf({ status, passed, fixedIn }: Fix): string {
  if (status === "unconfirmed") return "no later run shows whether that helped";
  if (status === "passed") return "no fix is known: nothing that was changed is tied to this error";
  if (status !== "fixed") return "no fix is known";
  return `fixed${fixedIn ? " in a later session" : ""}${passed ? "" : ": the next run failed in another way"}`;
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
    reply && row("Said", oneLine(reply.text, REPLY_LENGTH)),
    ...fix.changes
      .slice(-SHOWN_FILES)
      .flatMap(({ path, added, removed }) => [
        row("Changed", line(path)),
        ...removed.slice(0, SHOWN_LINES).map((text) => row("", `- ${line(text)}`)),
        ...added.slice(0, SHOWN_LINES).map((text) => row("", `+ ${line(text)}`)),
      ]),
    hidden > 0 && row("Changed", `and ${counted(hidden, "earlier file")}`),
    ...fix.commands.map(({ command }) => row("Ran", line(command))),
    passed && row("Passed", details(line(passed.command), style.dim(passed.shortRef))),
    row("Result", resultOf(fix)),
    held && row("Held", outcome?.status === "reverted" ? style.warning(held) : held),
  ].filter((each) => typeof each === "string");
}
