/** What a session did, as far as that tells whether a person took part. */
export interface SessionTraits {
  /** The `automationScore` of each prompt, in order. */
  promptScores: readonly number[];
  /** It was started through an SDK or a flag such as `-p`. Many people do their real work that way. */
  isHeadless: boolean;
  usedTools: boolean;
  /** It changed a file or made a commit. */
  madeChanges: boolean;
}

/** The score that leaves no doubt. Running headless adds one to a prompt's own, and so does using no tool. */
const CERTAIN = 4;
/** Programs put their instructions first or last, and data between them. */
const EDGE_CHARACTERS = 500;

const MAKE = String.raw`\b(?:generate|write|create|suggest|produce|give|provide|output|come up with)\b`;
const CONVERSATION = String.raw`\b(?:this|the|following) (?:\S+ ){0,2}(?:conversation|chat|session|thread|transcript|message|prompt)\b`;
const ANSWER = String.raw`\b(?:reply|respond|answer|say|output|return)`;

const SIGNS: readonly { score: number; pattern: RegExp }[] = [
  // The field markers and role labels of prompt frameworks.
  { score: CERTAIN, pattern: /^\s*(?:\[\[ ## \w+ ## \]\]|<\|\w+\|>|@?\[(?:system|user)\]:)/i },
  // A probe, which dictates its own answer.
  {
    score: 3,
    pattern: new RegExp(
      String.raw`^\s*(?:warmup\W*$|(?:just )?${ANSWER}(?: with)? (?:exactly|only the word|the (?:exact|single) \w+|\S+ (?:only|and nothing else))\b[\s\S]{0,160}$)`,
      "i",
    ),
  },
  // A label for another conversation.
  {
    score: 3,
    pattern: new RegExp(
      String.raw`^[\s\S]{0,200}?(?:${MAKE}[^.\n]{0,60}\b(?:title|name)\b[^.\n]{0,40}${CONVERSATION}|\btitle generator\b|\bsummari[sz]e ${CONVERSATION}[^.\n]{0,30}\b(?:characters|words|title)\b)`,
      "i",
    ),
  },
  // A chore that editors and hooks hand to a model.
  {
    score: 2,
    pattern: new RegExp(
      String.raw`^[\s\S]{0,200}?(?:${MAKE}[^.\n]{0,40}\b(?:title|commit message|branch name)\b|\bsummari[sz]e ${CONVERSATION})`,
      "i",
    ),
  },
  // A role for the model.
  {
    score: 1,
    pattern: /^(?:[^\n]{0,80}\n+)?\W*(?:system:\s*)?(?:you are|you're|act as|your (?:role|job) is)\b/i,
  },
  // Another session to watch.
  { score: 1, pattern: /observ[^.\n]{0,40}(?:primary|another|different|main)[ _](?:\w+ ){0,2}session/i },
  // Data in a tag of its own.
  { score: 1, pattern: /^\s*(?:<[a-z][\w-]*>|<\/[a-z][\w-]*>\s*$)/im },
  // A form for the answer, so that a program can parse it.
  {
    score: 1,
    pattern: new RegExp(
      String.raw`${ANSWER}(?: with| in| as)? (?:only|nothing but|(?:an? )?(?:valid |strict |raw |single )?(?:json|xml))\b|\b(?:json|xml) only\b`,
      "i",
    ),
  },
];

/** How much a prompt looks like one that a program filled in. It is 0 for nearly all that people type. */
export function automationScore(prompt: string): number {
  const edges =
    prompt.length > 2 * EDGE_CHARACTERS
      ? `${prompt.slice(0, EDGE_CHARACTERS)}\n${prompt.slice(-EDGE_CHARACTERS)}`
      : prompt;
  let [strongest, hints] = [0, 0];
  for (const { score, pattern } of SIGNS) {
    if (!pattern.test(edges)) continue;
    if (score === 1) hints++;
    else strongest = Math.max(strongest, score);
  }
  // Wording alone is never certain, since a person may type any of it.
  return strongest === CERTAIN ? CERTAIN : Math.min(strongest + hints, CERTAIN - 1);
}

/** Whether a program ran a session for its own ends, as evaluations, title generators and observers do. */
export function isAutomated({ promptScores, isHeadless, usedTools, madeChanges }: SessionTraits): boolean {
  const [opening = 0] = promptScores;
  // One prompt in a person's own words makes the session theirs.
  if (promptScores.includes(0)) return false;
  if (opening >= CERTAIN) return true;
  return !madeChanges && opening + Number(isHeadless) + Number(!usedTools) >= CERTAIN;
}
