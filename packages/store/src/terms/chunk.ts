import { tokenize } from "@backtrail/ranking";
import { wholeTerm } from "./spelling.js";

/** The terms of a run of text without ASCII separators. */
export interface ChunkTerms {
  terms: string[];
  wholes: string[];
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
  const tokens = tokenize(chunk);
  return {
    terms: tokens.flatMap((token) => token.terms),
    wholes: tokens.flatMap((token) => wholeTerm(token) ?? []),
    hashes: tokens.flatMap((token) => token.parts.filter((part) => !/\d/.test(part)).map(hashOf)),
  };
}
