export { distinctBy } from "./distinct.js";
export { countFacet, type FacetCount, facetOf, groupBy, type TimeFacet, timeFacet } from "./facets.js";
export { type FusionOptions, fuseRankings } from "./fusion.js";
export { type HistogramBar, histogramOf } from "./histogram.js";
export { classifyIntent, INTENTS, type Intent } from "./intent.js";
export { completeWord, knownInflection, type Lexicon, suggestSpellings } from "./lexicon.js";
export { findLiteral, matchesCase, type Span } from "./match/literal.js";
export { cluesOf, escaped, findPattern, patternOf } from "./match/pattern.js";
export { makeSnippet, type Snippet, type SnippetOptions } from "./match/snippet.js";
export { matchingWords } from "./match/words.js";
export { type RankingScore, scoreRanking } from "./metrics.js";
export { splitsOf } from "./query/alternatives.js";
export { parseBoundedQuery } from "./query/bounded.js";
export { type Identifier, identifiersIn } from "./query/identifiers.js";
export { type Clause, parseQuery, type Query, shorterStems, type Wording } from "./query/parse.js";
export { wordingsOf } from "./query/rewordings.js";
export { stopWords } from "./query/stop-words.js";
export { synonymsOf } from "./query/synonyms.js";
export { isVague } from "./query/vague-words.js";
export { closeSpellings } from "./spelling.js";
export { choiceIn, givesCause, splitReason, type WordedChoice } from "./text/choices.js";
export { clipped, cut, headline, printable, withoutEscapes } from "./text/plain.js";
export { sentencesOf } from "./text/sentences.js";
export { stemOf, type Token, tokenize } from "./text/tokenize.js";
export {
  countShared,
  keywordsOf,
  pairsOf,
  substanceOf,
  type Terms,
  termsOf,
  type Word,
  wordsOf,
} from "./text/words.js";
export {
  createTextIndex,
  type TextDocument,
  type TextHit,
  type TextIndex,
  type TextSearchOptions,
} from "./text-index/text-index.js";
export type { Period, TimeOptions } from "./time/calendar.js";
export { findPeriod } from "./time/find-period.js";
export { parseTime } from "./time/parse-time.js";
