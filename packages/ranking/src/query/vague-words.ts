import type { Clause } from "./parse.js";

/** These words only frame a question. In a small history they are rare, and would otherwise count as important. */
export const VAGUE_WORDS = `actually ago already another anything around ask asked away back bug came come considered decide
decided describe described discuss discussed earlier early either ended even ever every exact exactly far feel get gets
getting give go goes going gone got happen happened idea issue kind kinds know later let like likely look looked lot made
make many maybe mention mentioned much need now often one people previously problem put really recall recent recently
remember remind said say see since someone something sort still stuff take talk talked tell thing things think times told
took tried trouble try two up use used using want wanted way ways went without work yet`;

/**
 * Whether a clause is an English word such as "problem", "still" or "remember", which says little of what is sought.
 * It is worth searching for, but should count for less than the words beside it.
 */
export function isVague({ type, text }: Clause): boolean {
  const word = text.toLowerCase();
  return type === "word" && VAGUE_WORDS.includes(word) && VAGUE_WORDS.split(/\s/).includes(word);
}
