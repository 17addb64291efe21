import { shellWord } from "@backtrail/memory/internal/text";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import type { Display } from "../args/command.js";

/** A command that can be pasted into a shell. */
export function commandLine({ program, isDemo }: Display, words: readonly string[]): string {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return [program, ...(isDemo ? words.toSpliced(end, 0, "--demo") : words).map(shellWord)].join(" ");
}

/**
 * Puts history between the markers that keep it from being indexed again.
 *
 * @param next - What to read next, and the arguments of `context` that open it.
 */
export function recalled(
  display: Display,
  heading: string,
  body: readonly string[],
  next?: [label: string, ...target: string[]],
): string {
  const { style } = display;
  const command = next ? [`${next[0]}: ${commandLine(display, ["context", ...next.slice(1)])}`] : [];
  return [`${style.dim(RECALL_START)} ${heading}`, ...body, style.dim(RECALL_END), ...command].join("\n");
}
