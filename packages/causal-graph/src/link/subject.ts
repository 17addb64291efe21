import { keywordsOf } from "@backtrail/ranking";
import { firstFew } from "./edge.js";
import type { Analyzed } from "./lookback.js";

/** Words that any two pieces of work on code have in common. */
const WORK_WORDS = `address feedback comment review resolve check test lint build commit push merge rebase branch main pull
  request issue error failure plan context implement update feat docs chore refactor remove read look file code more
  please make need want agent task json yaml toml https github index readme changelog current user show support
  answered committed option explored investigated analyzed searched opened switched latest wrote`;
const SHORT_HEADING = 6;
let workWords: ReadonlyMap<string, string> | undefined;

/** Whether a keyword's stem can tell one piece of work from another. */
export function isSubject(stem: string): boolean {
  workWords ??= keywordsOf(WORK_WORDS);
  return !workWords.has(stem);
}

/** The words that the titles and requests of two observations share, if they are enough to show one subject. */
export function commonSubject(a: Analyzed, b: Analyzed, least = 2): string | undefined {
  const project = a.observation.project.toLowerCase();
  const shared: string[] = [];
  for (const [stem, word] of a.heading)
    if (b.heading.has(stem) && isSubject(stem) && word !== project) shared.push(word);
  // Two long headings meet in a word or two by chance.
  const isLong = least > 1 && Math.min(a.heading.size, b.heading.size) > SHORT_HEADING;
  return shared.length >= least + Number(isLong) ? firstFew(shared) : undefined;
}
