import type { Clause } from "./parse.js";

/** These words only frame a question. In a small history they are rare, and would otherwise count as important. */
export const VAGUE_WORDS = `actually ago already another anything around ask asked away back bug came come considered decide
decided describe described discuss discussed earlier early either ended even ever every exact exactly far feel get gets
getting give go goes going gone got happen happened idea issue kind kinds know later let like likely look looked lot made
make many maybe mention mentioned much need now often one people previously problem put really recall recent recently
remember remind said say see since someone something sort still stuff take talk talked tell thing things think times told
took tried trouble try two up use used using want wanted way ways went without work yet`;

/** Words of the same kind that may be the very point of a sentence, though seldom of a question. */
const FILLERS = `able across ahead almost along always anymore anyone anyway anywhere apparently asking basically became
become behind certain else enough everyone everything gave given good gotten great guess happening instead keep keeping
keeps kept knew looking looks lots makes making mean meant must needed needs never nobody nothing okay ones perhaps
possible pretty probably quite rather reason saw saying says seeing seem seemed seems seen several simply somebody
somehow sometimes somewhere soon suddenly supposed sure taken telling though thought together totally trying turned
unless upon usually wants whatever whether within wonder`;

/** Chinese particles and pronouns. A pair of characters with one of them mostly straddles two words. */
const PARTICLE = /[的了是在我你他不嗎吗呢吧要有這这那個个和把被就也都會会到]/;

/**
 * Whether a clause is a word such as "problem", "still" or "remember", which says little of what is sought.
 * It is worth searching for, but should count for less than the words beside it.
 */
export function isVague({ type, text }: Clause): boolean {
  const word = text.toLowerCase();
  const isIn = (list: string) => list.includes(word) && list.split(/\s/).includes(word);
  return (
    type === "word" && (isIn(VAGUE_WORDS) || isIn(FILLERS) || (word.length === 2 && PARTICLE.test(word)))
  );
}
