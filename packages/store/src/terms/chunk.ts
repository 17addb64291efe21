import { tokenize } from "@backtrail/ranking";
import { wholeTerm } from "./spelling.js";

/** The terms of a run of text without ASCII separators. Each has a space after it. */
export interface ChunkTerms {
  terms: Buffer;
  wholes: Buffer;
  length: number;
  /** A hash of each part that has no digit. */
  hashes: number[];
}

export const HASH_PRIME = 0x01000193;

export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), HASH_PRIME);
  return hash;
}

/** The general way, for any script: it asks the tokenizer. */
export function analyseChunk(chunk: string): ChunkTerms {
  let terms = "";
  let wholes = "";
  let length = 0;
  const hashes: number[] = [];
  for (const token of tokenize(chunk)) {
    for (const term of token.terms) terms += `${term} `;
    for (const part of token.parts) {
      if (!/\d/.test(part)) hashes.push(hashOf(part));
    }
    length += token.terms.length;
    const whole = wholeTerm(token);
    if (whole) wholes += `${whole} `;
  }
  return { terms: Buffer.from(terms), wholes: Buffer.from(wholes), length, hashes };
}
