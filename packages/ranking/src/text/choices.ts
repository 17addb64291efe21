/** How a sentence words a choice. */
export interface WordedChoice {
  /** `stated`: "we decided to". `proposed`: "I recommend". `directed`: "let's use X instead of Y". */
  form: "stated" | "proposed" | "directed";
  /** What is chosen, without the words that lead up to it and without its reason. */
  choice: string;
}

const WE = String.raw`(?:we|I)(?:['’]ve| have)?(?: \w+ly| also| now)?`;
/** The start of a sentence, or the end of a short clause that is no condition, as in "After profiling, we". */
const START = String.raw`^(?:(?:so|then|ok(?:ay)?|in the end),? |(?!.{0,120}\b(?:if|once|unless|until|when)\b.*, (?:we|I)\b)[^"“]{1,120}?(?:,|, so|, and|;) (?=(?:we|I)\b))?`;
/** Each pattern ends where the choice itself begins. */
const FORMS: readonly [WordedChoice["form"], RegExp][] = [
  [
    "stated",
    new RegExp(
      [
        String.raw`${START}${WE} (?:decided(?: to| on| that)?|chose(?: to)?|settled on|agreed (?:to|on|that)|opted (?:for|to)|went with|standardi[sz]ed on|(?=switched (?:\w+ ){0,3}(?:to|from) |reverted .*\b(?:to|because) ))`,
        `${START}(?:we(?:['’]ll| will)?|let['’]s|we(?:['’]re| are)) (?:go|going|stick|sticking) with `,
        // "Decision: A vs B" only names a question.
        String.raw`^(?:(?:final|design|key) )?decision(?: is| was)?: (?![^,;.]*\b(?:vs|versus)\b)`,
        "^(?:decided (?:on|to)|going with) ",
        "^(?:the rule )?(?:from now on|going forward)[,:]? ",
      ].join("|"),
      "i",
    ),
  ],
  ["proposed", /^(?:I(?: would|['’]d)? (?:recommend|suggest|propose)|my recommendation is(?: to)?) /i],
  [
    "directed",
    /^(?:.{0,60}\bso |(?:then|ok(?:ay)?|no|actually|also),? )?(?:(?:let['’]s|we(?:['’]ll| will| should)) |(?:please )?(?=use |keep |switch ))(?=.*\b(?:instead|rather than)\b)/i,
  ],
];
/** Every form has one of these words. */
const CUE =
  /\b(?:deci|chose|settled|agreed|opted|standardi|switched|reverted|recommend|suggest|propose|instead|rather|(?:went|go|going|stick|sticking)\s+(?:with|forward)|now\s+on)/i;
const UNDECIDED = /[?:]$|\b(?:whether|not yet|nothing yet)\b/i;
const REASON = /,? (because\b.*)$/i;
const CAUSE = /\b(?:because|root cause|caused by|due to|the reason|which is why|so that|since)\b|, so\b/i;

/** A quick test for a long text: where it fails, {@link choiceIn} finds nothing in any sentence. */
function mayWordChoice(text: string): boolean {
  return CUE.test(text);
}

/** The choice that an English sentence words, if any. Whether it was then taken is for the caller to tell. */
export function choiceIn(sentence: string): WordedChoice | undefined {
  if (!mayWordChoice(sentence)) return undefined;
  const [form, opening] = FORMS.find(([, pattern]) => pattern.test(sentence)) ?? [];
  if (!form || !opening || UNDECIDED.test(sentence)) return undefined;
  return { form, choice: sentence.replace(opening, "").replace(REASON, "").trim() };
}

/** A sentence without its closing "because …", and that clause. */
export function splitReason(sentence: string): { claim: string; reason?: string } {
  return { claim: sentence.replace(REASON, "."), reason: REASON.exec(sentence)?.[1] };
}

/** Whether an English sentence names a cause. */
export function givesCause(sentence: string): boolean {
  return CAUSE.test(sentence);
}
