const COMMON = new Set(
  `about above after again against also already always another anything around back because been before being
  below between both cannot could does doing done down during each either else even ever every first from further
  gets give goes going have having here however instead into itself just keep know last less like look made make
  makes many might more most much must need needed needs never next nothing once only other over please rather
  really same should since some something still such sure take than that their them then there these they thing
  things this those though three through under until upon used uses using very want well were what when where
  whether which while will with within without work working works would your
  added change changed changes chose code decide decided decision file files fixed settled update updated`.split(
    /\s+/,
  ),
);

const WORD = /\p{L}[\p{L}\p{N}]*(?:[-_][\p{L}\p{N}]+)*/gu;
const ENDINGS = ["ies", "ied", "ing", "ed", "es", "s", "e"];
const ACRONYM = /^[A-Z][A-Z\d]{2}$/;

/**
 * The words that tell what a text is about, each once: those of four letters or more, and acronyms.
 * Keys are stems, so that "outages" meets "outage". Values are the words as they were written.
 */
export function keywordsOf(text: string): Map<string, string> {
  const keywords = new Map<string, string>();
  for (const written of text.match(WORD) ?? []) {
    if (written.length < 4 && !ACRONYM.test(written)) continue;
    const word = written.toLowerCase();
    if (word.length <= 40 && !COMMON.has(word)) keywords.set(stemOf(word), word);
  }
  return keywords;
}

/** Tells whether a stem is among a text's keywords. Most are not even among its letters, which is quicker to see. */
export function keywordTest(text: string): (stem: string) => boolean {
  const letters = text.toLowerCase();
  let keywords: Map<string, string> | undefined;
  return (stem) => {
    // The last letter may be the stem's own, as in "retry" of "retries".
    if (!letters.includes(stem.slice(0, -1))) return false;
    keywords ??= keywordsOf(text);
    return keywords.has(stem);
  };
}

function stemOf(word: string): string {
  const ending = ENDINGS.find((each) => word.endsWith(each));
  if (ending === undefined || word.endsWith("ss")) return word;
  const stem = word.slice(0, -ending.length) + (ending.startsWith("ie") ? "y" : "");
  return stem.length < 3 ? word : stem;
}

/** The words of `a` that `b` has too. */
export function sharedWords(a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): string[] {
  const shared: string[] = [];
  for (const [stem, word] of a) if (b.has(stem)) shared.push(word);
  return shared;
}

export function countShared(a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): number {
  let count = 0;
  for (const stem of a.keys()) if (b.has(stem)) count++;
  return count;
}

/** A dot within a word, as in a file's name, ends nothing. */
const SENTENCE_END = /(?<=[.!?])\s+|\n+/;
const LONGEST_QUOTE = 240;

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END);
}

/** A sentence, shortened around the place `at` if it is long. */
export function quote(sentence: string, at = 0): string {
  const from = Math.max(0, Math.min(at - 80, sentence.length - LONGEST_QUOTE));
  const end = from + LONGEST_QUOTE;
  const kept = sentence.slice(from, end).trim().toWellFormed();
  return `${from > 0 ? "..." : ""}${kept}${end < sentence.length ? "..." : ""}`;
}
