import { sentencesOf, substanceOf } from "@backtrail/ranking";
import type { Question } from "@backtrail/schema";
import { isOpen, reasonIn, withoutLeadIn } from "./own-words.js";
import { inContext, type Ruling, ruling } from "./ruling.js";

/** A question on how the session should go on, where the answer binds nobody later. */
const PROCEDURE = new RegExp(
  [
    String.raw`\b(?:like|want)(?: me)? to (?:do|proceed|discuss|continue|start|work)\b|\b(?:like|want) me to\b`,
    String.raw`\b(?:can|may|shall) i\b|\bshould i (?:open|run|start|update|proceed|continue|go|create|commit|push|delete|retry|install)\b`,
    String.raw`\b(?:proceed|what(?:'s)? next|more questions|move (?:on|to next)|ready to|look (?:good|right)|in what order)\b`,
    "^(?:can|did|do|have|are) you (?!want|prefer)|^what (?:happen|error|did)",
    String.raw`\b(?:commit messages?|pre-commit|(?:feature|new|which) branch|pull request|tdd|code review|this (?:todo|task))\b`,
    "(?:要不要|是否|要).{0,24}(?:跑|建立|先)|完成[後后]|順序|顺序|怎麼走|做什麼|做什么|進行|进行|下一步",
  ].join("|"),
  "i",
);
const NO_CHOICE = /^(?:you decide|up to you|skip|other|not sure|no preference|later|cancel|done)\b/i;
const ASKS_FOR_DESIGN = /\b(?:should(?! i\b)|which|prefer)\b/i;
const NO_VERDICT = /\b(?:depends?|(?:don'?t|do not) (?:know|care|understand)|explain|tell me|wait)\b/i;
/** Words for the choosing itself. */
const OF_CHOOSING =
  /\b(?:approach|option|direction|design|way|choice|strategy|alternative|trade-?off|prefer|like|best|pick|choose|based|resonate|vision|fit|sound|feel)(?:e?s)?\b/gi;
/** A label that means something only beside the other options. */
const AMONG_OPTIONS = /^(?:hybrid|both|neither|mixed|middle ground): /i;
const WHOLE_ANSWER = 7;
const LONGEST_QUESTION = 150;
const LONGEST_TYPED_ANSWER = 200;
const DECORATION =
  /\s*[(（](?:recommended|default|推薦|推荐)[)）]|^(?:(?:option|方案) ?)?[A-D1-4]\s*[:：.)—]\s*/gi;

/** The option that the person picked, after its question. The rest of its description is the case for it. */
export function decisionOfAnswer({ text, options }: Question): Ruling[] {
  const chosen = options.filter((option) => option.isChosen);
  const [first] = chosen;
  if (!first || PROCEDURE.test(text) || NO_CHOICE.test(first.label)) return [];
  const sentences = sentencesOf(text);
  const asked = sentences.findLast((sentence) => /[?？]$/.test(sentence)) ?? text;
  const question = text.length <= 140 ? text : asked;
  const labels = chosen.map(({ label }) => label.replace(DECORATION, "")).join(", ");
  const [meaning = "", ...merits] = chosen.length === 1 ? sentencesOf(first.description) : [];
  const answer = meaning ? `${labels}: ${meaning}` : labels;
  // A question such as "which approach?" names no subject, so the answer must.
  const hasSubject = substanceOf(question.replace(OF_CHOOSING, "")) > 0;
  if (substanceOf(`${question} ${answer}`) < 4 || (!hasSubject && substanceOf(answer) < WHOLE_ANSWER))
    return [];
  const summary = hasSubject ? together(question, answer) : answer.replace(AMONG_OPTIONS, "");
  return [ruling("decision", "answer", summary, merits.join(" "))];
}

/** A short answer in the person's own words, to a question on how something should be. */
export function decisionOfTypedAnswer(question: string, answer: string): Ruling[] {
  const said = withoutLeadIn(answer.trim());
  if (!ASKS_FOR_DESIGN.test(question) || PROCEDURE.test(question) || substanceOf(question) < 3) return [];
  if (said.length > LONGEST_TYPED_ANSWER || substanceOf(said) === 0) return [];
  if (isOpen(said) || NO_CHOICE.test(said) || NO_VERDICT.test(said)) return [];
  return [ruling("decision", "answer", together(question, answer), reasonIn(said))];
}

/** An answer such as "both" is understood only after its question. A long one loses its asides, so that the answer fits. */
function together(question: string, answer: string): string {
  const asked = question.length > 120 ? question.replace(/ \([^()]*\)/g, "") : question;
  return asked.length > LONGEST_QUESTION ? inContext(answer, asked) : `${asked} ${answer}`;
}
