import { givesCause, sentencesOf, substanceOf } from "@backtrail/ranking";
import type { PlanPart } from "../plans.js";
import { sentencesByParagraph } from "../prose.js";
import { reasonIn } from "./own-words.js";
import { type Ruling, ruling } from "./ruling.js";

const LABEL = /^(?:(?:implementation )?plan|計畫|计划)\s*[:：—-]\s*|\s+(?:implementation )?plan$/gi;
const WHY =
  /^(?:the )?(?:[ck]ontext|background|probl[eè]m|motivation|why|rationale|reason|root causes?|goal|objecti[fv]|purpose|issue|diagnosis|current (?:state|behaviou?r)|hintergrund|背景|問題|问题|目標|目标|目的|배경)/i;
const HOW =
  /^(?:the |recommended |proposed |chosen |high-level )?(?:approach|soluti[oó]n|solución|strategy|proposal|summary|overview|tl;?dr|(?:fix|design|decision|architecture)$|approche|principe|enfoque|ansatz|lösung|.{0,4}方案|方針|概要)/i;
const STEPS = /^(?:(?:key |proposed )?changes?|implementation|steps|fix|approach|solution|變更|变更)/i;
const STEP_NUMBER = /^(?:(?:step|phase|part|change|fix) )?\d+[a-z]?\s*[.:)—-]\s*/i;
const INTENT =
  /^(?:this (?:plan|change|feature) |we(?:'ll| will| need to| want to) |the (?:fix|goal|solution) is |(?:the )?user wants )/i;
const DECISIONS = /^(?:(?:key|design|technical|architectur(?:e|al)) )*(?:decisions|choices)\b|決策|决策/i;
const NO_CHANGE = /^(?:assessment|analysis|investigation|findings|answer|report)\s*:/i;
const ORDER =
  /^(?:add|remove|replace|use|make|move|keep|pass|store|switch|simplify|exclude|include|wrap|guard|handle|filter|strip|show|hide|split|merge|extract|rename|reorder|skip|install|change|set|drop|stop|dedup\w*|re-\w+|rework|rewrite)\b(?! for\b)/i;
const PLACE = /\s*\([^)]*(?:\blines? |`|before|after)[^)]*\)|\s*(?:[—-] |in )?`[^`]*\/[^`]*`/g;
const ONLY_A_TASK =
  /^(?:(?:bug )?fix|update|improve|clean ?up|refactor|optimi[sz]e)\b|\b(?:clean-?up|optimi[sz]ation|improvements?|fixes)$/i;
const ONLY_PROSE = /\b(?:readme|changelog|typos?)\b/i;
/** The number or the emoji before a section's name. */
const ORNAMENT = /^[^\p{L}]+/u;
const MOST_LISTED = 3;
const REASON_CHARACTERS = 320;
const LONGEST_SECTION = 4000;

type Sections = PlanPart["sections"];

/** An approved plan's heading and approach, with its context as the reason; then the decisions that it lists as such. */
export function decisionOfPlan({ heading, sections }: PlanPart): Ruling[] {
  const title = heading.replace(LABEL, "").trim();
  if (NO_CHANGE.test(title) || ONLY_PROSE.test(title)) return [];
  const named = (name: RegExp) =>
    sections.find(
      (section) => section.heading !== heading && name.test(section.heading.replace(ORNAMENT, "")),
    );
  const preface = sections.find((section) => title && section.heading === heading);
  const context = sentencesUnder(named(WHY) ?? preface);
  const how = named(HOW) ?? (title ? undefined : sections[0]);
  const steps = stepsOf(sections);
  // "Fix the layout" says nothing of what was chosen, so it needs at least a first step.
  const isTask = ONLY_A_TASK.test(title) && !ORDER.test(title.replace(/^[\w ]+: /, ""));
  const approach =
    sentencesUnder(how).slice(0, 2).find(isStatement) ??
    context.find((sentence) => INTENT.test(sentence) && isStatement(sentence)) ??
    (namesOf(steps) || (isTask && steps.flatMap(sentencesUnder).slice(0, 4).find(isOrder)));
  const listed = title ? listedIn(sections, title) : [];
  const summary = [title, approach].filter(Boolean).join(" — ");
  if ((!approach && isTask) || substanceOf(summary) < 3) return listed;
  const whole = ruling("decision", "plan", summary, reasonOf(context.filter((each) => each !== approach)));
  return [whole, ...listed];
}

/** Items such as "**Soft delete** - rows are needed for audits" under a heading such as "Key decisions". */
function listedIn(sections: Sections, title: string): Ruling[] {
  const text =
    sections
      .find(({ heading }) => DECISIONS.test(heading.replace(ORNAMENT, "")))
      ?.text.slice(0, LONGEST_SECTION) ?? "";
  const items = [...text.matchAll(/^(?:[-*]|\d+\.) (.+)/gm)].map(([, item = ""]) =>
    item.replaceAll("**", ""),
  );
  return items
    .filter((item) => isStatement(item) && !item.endsWith("?"))
    .slice(0, MOST_LISTED)
    .map((item) => {
      // The plan's title names the subject, so a long item must not push it out of the summary.
      const [first = item, ...rest] = sentencesOf(item);
      return ruling("decision", "plan", `${first} (${title})`, reasonIn(item) ?? rest.join(" "));
    });
}

function sentencesUnder(section: Sections[number] | undefined): string[] {
  return sentencesByParagraph(section?.text.slice(0, LONGEST_SECTION) ?? "")
    .flat()
    .filter((sentence) => /\p{L}/u.test(sentence));
}

function isStatement(sentence: string): boolean {
  return !/[:：]$|^files?:/i.test(sentence) && substanceOf(sentence) >= 4;
}

const isOrder = (sentence: string) =>
  isStatement(sentence) && ORDER.test(sentence) && !/\blines? \d/.test(sentence);

/** The section that lists the changes, and those below it. */
function stepsOf(sections: Sections): Sections {
  const at = sections.findIndex(({ heading, level }) => level > 1 && STEPS.test(heading));
  const end = sections.findIndex(({ level }, index) => index > at && level <= (sections[at]?.level ?? 0));
  return at < 0 ? [] : sections.slice(at, end < 0 ? undefined : end);
}

/** The headings of the first steps, where they say what is done and not only where. */
function namesOf(steps: Sections): string {
  return steps
    .slice(1)
    .map(({ heading }) => heading.replace(STEP_NUMBER, "").replace(PLACE, ""))
    .filter(
      (step) =>
        ORDER.test(step) && substanceOf(step.replace(/`[^`]*`/g, "")) >= 3 && !/\btests?\b/i.test(step),
    )
    .slice(0, 2)
    .join("; ");
}

/** The opening of the context, and a later sentence that names a cause. */
function reasonOf(context: readonly string[]): string {
  let reason = "";
  let taken = 0;
  while (taken < context.length && reason.length < REASON_CHARACTERS) reason += ` ${context[taken++]}`;
  const cause = givesCause(reason) ? undefined : context.slice(taken).find(givesCause);
  return cause ? `${reason} … ${cause}` : reason.replace(/(?<=[.。]) [^.。]*[:：]$/, "");
}
