import { findLiteral, knownInflection, parseQuery, stopWords, tokenize } from "@backtrail/ranking";
import { parseRef } from "@backtrail/schema";
import { searchableText } from "../../core/parts/text.js";
import type { View } from "../../core/workspace.js";
import { lexiconOf } from "../../search/missing-words.js";
import { keptTexts } from "../../search/texts-read.js";

/** It has the form of a secret's mask, so redaction leaves it alone. */
export const UNKNOWN_WORD = "[REDACTED:unknown]";
/** How many of a word's best matches are read to see whether it stands there as it was typed. */
const MOST_PARTS_READ = 5;

/**
 * Makes the function that masks each word of a query that history does not hold. People search for a password to
 * see whether it was stored, and the search must not store it.
 *
 * @param deadline - After this time, in epoch milliseconds, a word that has not been looked up counts as unknown.
 */
export function knownWordsOnly(view: View, deadline: number): (text: string) => string {
  const spellings = new Map<string, string | undefined>();
  const known = (word: string) => {
    if (!spellings.has(word))
      spellings.set(word, Date.now() < deadline ? asInHistory(view, word) : undefined);
    return spellings.get(word);
  };
  const inHits = (word: string) =>
    keptTexts(view.snapshot).some((text) => findLiteral(text, word)) ? word : undefined;
  return (text) =>
    text
      .trim()
      .split(/\s+/)
      .map((word) => {
        // Quotes, a minus and a question mark belong to the query, but a password can end in them too.
        const bare = word.replace(/^-?"?|["?,]*$/g, "");
        return inHits(word) ?? inHits(bare) ?? known(word) ?? known(bare) ?? UNKNOWN_WORD;
      })
      .filter((word, at, words) => word !== UNKNOWN_WORD || words[at - 1] !== word)
      .join(" ");
}

/** The word if history holds it. For a plain word, else another inflection that history does hold. */
function asInHistory(view: View, word: string): string | undefined {
  if (word === "") return undefined;
  // "the" is no secret, and has the longest list to look up.
  if (stopWords().has(word)) return word;
  const isPlain = /^\p{L}\p{Ll}*$/u.test(word) && tokenize(word).flatMap((token) => token.terms).length === 1;
  // The index holds only stems, and `dragons` may be a password where history speaks of one dragon.
  if (isPlain) return knownInflection(word, lexiconOf(view));
  return standsAsTyped(view, word) ? word : undefined;
}

/** Such a word may be made of known pieces, as `Summer-2024!` is. */
function standsAsTyped({ snapshot, parts }: View, word: string): boolean {
  if (/^\[REDACTED:[\w-]+\]$/.test(word)) return true;
  const ref = parseRef(word);
  if (ref && ref.type !== "session") return snapshot.turns.partOfEvent(ref.eventId) !== undefined;
  if (snapshot.sessions.find(ref?.sessionId ?? word).length > 0) return true;

  if (tokenize(word).every((token) => token.terms.length === 0)) return false;
  const matches = snapshot.select({}).search(parseQuery(`"${word.replaceAll('"', " ")}"`));
  return matches.top(MOST_PARTS_READ).some(({ part: id, kind }) => {
    if (kind === "event") return snapshot.turns.event(id)?.summary?.includes(word);
    const record = snapshot.turns.part(id);
    const part = record && parts.read(record);
    return part && searchableText(part)?.includes(word);
  });
}
