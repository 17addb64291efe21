import { tokenize } from "@backtrail/ranking";
import { wholeTerm } from "./spelling.js";

const FNV_PRIME = 0x01000193;
/** The bit of a token that marks a whole identifier. */
const WHOLE = 1;

export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME);
  return hash;
}

/**
 * Splits a run of text in any script, by asking the tokenizer. Returns pairs of a token and what it adds to the digest,
 * as ../../kernel/indexer/splitting.ts takes them.
 */
export function splitChunk(chunk: string, addressOf: (term: string) => number): number[] {
  const pairs: number[] = [];
  for (const token of tokenize(chunk)) {
    for (const [index, part] of token.parts.entries())
      pairs.push(addressOf(token.terms[index] ?? part), /\d/.test(part) ? 0 : hashOf(part));
    const whole = wholeTerm(token);
    if (whole) pairs.push(addressOf(whole) | WHOLE, 0);
  }
  return pairs;
}
