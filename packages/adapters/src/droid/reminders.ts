import type { Part } from "@backtrail/schema";
import { commandPrompt } from "../parsing/parts.js";
import { tagContent, withoutSpans } from "../parsing/text.js";

const EXPANSION = "system-notification";
/** An expansion names a skill or a script, but not a command that was written in Markdown. */
const SKILL = /^Skills provide .*\n<skill [^>\n]*>\n<name>(.+)<\/name>/;
const SCRIPT = /^Command file: (?:.*[\\/])?([^.\n]+)/;

const without = (text: string, tag: string) => withoutSpans(text, `<${tag}>`, `</${tag}>`);

/** A text without what the client added to it for the model, such as the state of the project or a skill. */
export function withoutReminders(text: string): string {
  return without(without(text, "system-reminder"), EXPANSION);
}

/** The parts of a message that a slash command sent. Only its expansion is recorded. Undefined for any other message. */
export function commandParts(message: string): Part[] | undefined {
  const text = without(message, "system-reminder").trim();
  const expansion = text.startsWith(`<${EXPANSION}>`) ? tagContent(text, EXPANSION)?.trim() : undefined;
  if (expansion === undefined) return undefined;
  const typed = without(text, EXPANSION).trim();
  const skill = SKILL.exec(expansion)?.[1];
  if (skill) return [commandPrompt(`/${skill} ${typed}`)];
  if (typed) return undefined;
  // The arguments are somewhere in the expansion, so that stays searchable, though not as the user's words.
  const script = SCRIPT.exec(expansion)?.[1];
  return [
    commandPrompt(script ? `/${script}` : ""),
    { type: "commandOutput", text: expansion, form: "command" },
  ];
}
