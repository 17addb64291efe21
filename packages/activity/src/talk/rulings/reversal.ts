// Reversals that name what they end: a setting's old value, a thing that is dropped, or the two sides of a switch.
import { countShared, termsOf } from "@backtrail/ranking";
import { claimIn } from "./own-words.js";
import { spaced } from "./restated.js";

const OPENING = /^(?:let'?s |we(?:'ll| will| should| can)? )/i;
const NUMBER = String.raw`\d+(?:\.\d+)*`;
/** "Set the upload limit to 8", "a timeout of 30 seconds", "the page size depends on the plan". */
const SETTING = new RegExp(
  String.raw`^(?:(?:use|set|keep|raise|lower|increase|reduce|change)\w* )?([\w\x60 -]+?) (?:(?:from ${NUMBER}\w*(?: \w+)? to|of|to|at|is(?: now)?|becomes) (${NUMBER}) ?([a-z%]*)|(?:now )?(?:depends|varies)\b)`,
  "i",
);
const FORMERLY =
  /\b(?:instead of|rather than|in place of|(?:up|down) from|from(?= \S+(?: \w+)? to \d))( [^,;:]+?)(?= (?:to|for|with)\b|[,;:]|$)/i;
const SAYS_REPLACED = /^(?:this|that|it) (?:replaces|supersedes|reverses|overrides)( [^,;:]+)/i;
const QUANTITY = new RegExp(`(?<= )(${NUMBER}) ?([a-z%]*)`, "gi");
const NO_UNIT = /^(?:and|or|with|for|in|on|instead|rather)$/i;
const SCOPE =
  /\b(?:for|in|inside|under|when|during|(?<!(?:depends|varies) )on) (.+?)(?= (?:with|instead|rather)\b|$)/i;
/** "Use Redis for the job queue": a thing, by its name alone, and its purpose. */
const ADOPTS = /^(?:(?:use|using|adopt|keep|go with|switch to) )?(\S+) (?:for|as|to) (.+?)(?: with\b|$)/i;
const DROPS =
  /^(?:drop|remove|ditch|abandon|replace|get rid of|stop using) (\S+?)(?=,| (?:and|for|with|as|from|in)\b)(.*)/i;
/** What follows may be a use that is spared. */
const SPARES = /;|\b(?:but|except|keep\w*|leav\w+|stay\w*|still|only|not|while)\b/i;
const SWITCHES = [
  /^(?:switch|mov|migrat)\w* (?<rest>.*?)from (?<left>.+?) (?:back )?to (?<taken>.+?)(?<scope> (?:for|in) .+)?$/i,
  /^(?:use |(?:go|switch) (?:back )?to )(?<taken>.+?)(?<rest> (?:for|in) .+?)? (?:instead of|rather than) (?<left>.+?)(?<scope> (?:for|in) .+)?$/i,
];

const keyOf = (text = "") => [...termsOf(text)].sort().join(" ");
const quantityOf = (number: string, unit = "") => `${number} ${NO_UNIT.test(unit) ? "" : keyOf(unit)}`;

/** What a decision sets up, and what it says that it ends. */
export function reversalsIn(summary: string, rationale: string) {
  const claim = claimIn(summary.split(" — ", 1)[0] ?? "").replace(OPENING, "");
  const [head = ""] = claim.split(/[,;:] |\.(?: |$)/, 1);
  const [, name, value, unit] = SETTING.exec(head) ?? [];
  const former = name ? [FORMERLY.exec(claim)?.[1], SAYS_REPLACED.exec(rationale)?.[1]].join(" ") : "";
  const [, adopted, purpose = ""] = ADOPTS.exec(head) ?? [];
  const [, dropped, rest = ""] = DROPS.exec(claim) ?? [];
  const sides = SWITCHES.map((form) => form.exec(head)?.groups).find(Boolean);
  return {
    setting: keyOf(name) && `${keyOf(name)} for ${keyOf(SCOPE.exec(head)?.[1])}`,
    value: value && quantityOf(value, unit),
    formerValues: Array.from(former.matchAll(QUANTITY), ([, number = "", word]) => quantityOf(number, word)),
    adopted: keyOf(adopted),
    purpose: termsOf(spaced(purpose)),
    dropped: keyOf(dropped),
    droppedFor: termsOf(spaced(rest.split(SPARES, 1)[0] ?? "")),
    sides: sides && {
      taken: keyOf(sides.taken),
      left: keyOf(sides.left),
      subject: keyOf(`${sides.rest ?? ""} ${sides.scope ?? ""}`),
    },
  };
}

type Reversals = ReturnType<typeof reversalsIn>;

/** Whether a later decision names both what an earlier one chose and what it was chosen for. */
export function reverses(later: Reversals, earlier: Reversals): boolean {
  if (later.setting && later.setting === earlier.setting && earlier.value && later.value !== earlier.value)
    return later.formerValues.includes(earlier.value);
  // One thing may serve several purposes, so its name alone does not say which of them ends.
  const { adopted, purpose } = earlier;
  if (adopted && later.dropped === adopted)
    return purpose.size > 0 && countShared(purpose, later.droppedFor) === purpose.size;
  const [now, before] = [later.sides, earlier.sides];
  return Boolean(now?.left && now.subject && now.left === before?.taken && now.subject === before.subject);
}
