import { RECALL_END, RECALL_START } from "@backtrail/schema";
import type { Display } from "../args/command.js";

/**
 * Puts history between the markers that keep it from being indexed again.
 *
 * @param next - What to read next, and the arguments of `context` that open it.
 */
export function recalled(
  { style, repeatedFlags }: Display,
  heading: string,
  body: readonly string[],
  next?: [label: string, target: string],
): string {
  const command = next && `${next[0]}: backtrail context ${next[1]}${repeatedFlags}`;
  return [
    `${style.dim(RECALL_START)} ${heading}`,
    ...body,
    style.dim(RECALL_END),
    ...(command ? [command] : []),
  ].join("\n");
}
