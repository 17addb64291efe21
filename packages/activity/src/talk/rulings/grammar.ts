// Pieces of English grammar, as sources of regular expressions. Verbs and nouns cannot be listed, so each is known
// by its place and its ending, and by not being one of the few words that make up the closed classes.

const CLOSED_CLASS =
  `i|you|he|she|it|we|they|me|us|them|ours?|yours?|my|its|their|this|that|these|those|there|here|the|an?|all
|any\\w*|some\\w*|every\\w*|each|both|no|not|none|nothing|one|two|other|same|more|most|less|wh(?:at|y|en|ere|ich|o|ile)\\w*|how|if
|unless|and|or|but|so|as|at|by|for|from|in|into|of|on|to|with|without|about|after|before|since|because|instead|rather|is|are|was
|were|be|been|ha[sd]|have|do|does|did|don|doesn|didn|can|cannot|could|will|would|should|must|may|might|just|only|also|still|now
|then|again|even|never|always|yes|ok|sure|sorry|thanks|good|bad|better|wrong|got|lets?`.replaceAll("\n", "");
const AUXILIARY = String.raw`(?:is|are|was|were|ha[sd]|have|does|did|will|would|can|could|should|must|seems?)(?:n'?t)?\b`;

/** Verbs for finding things out, for talking and for running the session. They change nothing that lasts. */
const SESSION_VERB =
  `see|look|check|read|re-?read|review|investigate|research|explore|inspect|search|grep|find|verify|confirm|ensure
|test|debug|try|retry|run|re-?run|start|restart|begin|stop|kill|wait|continue|resume|proceed|finish|go|get|come|think|know|understand
|worry|bother|care|mind|mean|need|want|like|guess|ask|tell|say|talk|discuss|explain|describe|answer|summari[sz]e|list|give|help|focus
|work|plan|open|close|pull|push|merge|commit|checkout|clean|revert|undo|ignore|forget|fix|address|resolve|spawn
|iterate|circle|dig|handle|meet|chat|ship|deploy|copy|print|reply`.replaceAll("\n", "");

/** A verb in its plain form that changes the project, as an order begins with. */
export const SHAPING_VERB = String.raw`(?!(?:${CLOSED_CLASS}|${SESSION_VERB})\b|\w+ (?:me\b|${AUXILIARY}))[a-z][a-z-]+(?<![^su]s|[^e]ed|\w{3}ing|[^p]ly)(?= )`;

/** Such a verb where it opens a sentence. What follows tells it from a noun, as in "page loads blank". */
export const SHAPING_ORDER = `${SHAPING_VERB}(?= (?:the|an?|all|each|every|our|with|by|via) )`;

/** Verbs that give work without saying how it is to be done. */
export const GIVES_WORK = String.raw`(?:add|create|implement|update|write|build|make|do|finish|delete|remove|install|document|improve|refactor)\b`;

/** A plural without an article, as in "SQL queries", which speaks of a whole kind. */
export const BARE_PLURAL = String.raw`(?:(?!(?:${CLOSED_CLASS})\b)[\w-]+ ){0,2}(?!(?:${CLOSED_CLASS}|things)\b)[\w-]{2,}[^\Wsui]s\b`;

/** The kinds of thing that every project has many of, and so has conventions for. */
export const ARTIFACTS = String.raw`(?:tests|comments|docstrings|functions|methods|classes|components|modules|variables|constants|types|imports|exports|errors|exceptions|messages|names|identifiers|files|scripts|queries|columns|tables|migrations|endpoints|routes|timestamps|dates|secrets|dependencies|commits|branches|prs|docs)\b`;

/** Holds for the rest of a sentence that names no thing at hand. */
export const NOTHING_AT_HAND = String.raw`(?!.*(?:\b(?:the|this|that|these|those|it|them|me|i|here|now|again|too|as well|first|X)\b|[@#]))`;

/** The words on which a sentence's kind turns. */
const TURNING_WORDS = ["always", "never", "instead", "rather", "should", "because", "switch", "remember"];
/** Each with one letter after the first left out, or swapped with the next. */
const MISTYPED = new Map(
  TURNING_WORDS.flatMap((word) =>
    [...word].flatMap((letter, at): [string, string][] => {
      const [start, next, end] = [word.slice(0, at), word.charAt(at + 1), word.slice(at + 2)];
      return at === 0 ? [] : [start + next + end, start + next + letter + end].map((typo) => [typo, word]);
    }),
  ),
);

/** A sentence in which slips such as "alwasy" are mended. */
export function withoutTypos(sentence: string): string {
  return sentence.replace(/\b[abinrs][a-z]{3,7}\b/gi, (word) => MISTYPED.get(word.toLowerCase()) ?? word);
}
