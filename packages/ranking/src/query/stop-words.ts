const STOP_WORDS = `a about above after again all also am an and any are aren as at be because been before being
between both but by can could couldn d did didn do does doesn doing don during each for from had hadn has hasn
have haven having he her here hers herself him himself his how i if in into is isn it its itself just ll m me
might more most my myself no nor not of on once only or other our ours ourselves own please re s same she should
shouldn so some such t than that the their theirs them themselves then there these they this those through to
too until us ve very was wasn we were weren what when where which while who whom whose why will with would wouldn
you your yours yourself`;

let words: ReadonlySet<string> | undefined;

/** English words too common to tell texts apart, folded. */
export function stopWords(): ReadonlySet<string> {
  words ??= new Set(STOP_WORDS.split(/\s+/));
  return words;
}
