import { countShared, givesCause, sentencesOf, substanceOf, termsOf } from "@backtrail/ranking";
import type { PlanPart } from "../plans.js";
import { sentencesByParagraph } from "../prose.js";
import { reasonIn } from "./own-words.js";
import { inContext, type Ruling, ruling } from "./ruling.js";

const LABEL = /^(?:(?:implementation )?plan|計畫|计划)\s*[:：—-]\s*|\s+(?:implementation )?plan$/gi;
const WHY =
  /^(?:the )?(?:[ck]ontext|background|probl[eè]m|motivation|why|rationale|reason|root causes?|goal|objecti[fv]|purpose|issue|diagnosis|current (?:state|behaviou?r)|hintergrund|背景|問題|问题|目標|目标|目的|배경)/i;
const HOW =
  /^(?:the |recommended |proposed |chosen |high-level )?(?:approach|soluti[oó]n|solución|strategy|proposal|summary|overview|tl;?dr|(?:fix|design|decision|architecture)$|approche|principe|enfoque|ansatz|lösung|.{0,4}方案|方針|概要)/i;
const STEPS = /^(?:(?:key |proposed )?changes?|implementation|steps|fix|approach|solution|變更|变更)/i;
const STEP_NUMBER = /^(?:(?:step|phase|part|change|fix) )?\d+[a-z]?\s*[.:)—-]\s*/i;
const INTENT =
  /^(?:this (?:plan|change|feature) |we(?:'ll| will| need to| want to) |the (?:fix|goal|solution) is |(?:the )?user wants )/i;
const GOAL = /^(?:goal|objecti(?:ve|f)|目標|目标) ?[:：] ?/i;
/** A sentence that only points at the list below it. */
const ANNOUNCES = /\b(?:following|follows|below|these|changes|steps|parts)\b/i;
const ONE_PLACE = /^(?:a )?(?:single|one)[\w -]* in `[^`]+`: /i;
const DECISIONS = /^(?:(?:key|design|technical|architectur(?:e|al)) )*(?:decisions|choices)\b|決策|决策/i;
const NO_CHANGE = /^(?:assessment|analysis|investigation|findings|answer|report)\s*:/i;
const ORDER =
  /^(?:add|remove|replace|use|make|move|keep|pass|store|switch|simplify|exclude|include|wrap|guard|handle|filter|strip|show|hide|split|merge|extract|rename|reorder|skip|install|change|set|drop|stop|dedup\w*|re-\w+|rework|rewrite)\b(?! for\b)/i;
const PLACE = /\s*\([^)]*(?:\blines? |`|before|after)[^)]*\)|\s*(?:[—-] |in )?`[^`]*\/[^`]*`/g;
const ONLY_A_TASK =
  /^(?:(?:bug )?fix|update|improve|clean ?up|refactor|optimi[sz]e)\b|\b(?:clean-?up|optimi[sz]ation|improvements?|fixes)$/i;
const REPAIR = /^(?:bug ?)?fix\b|^(?:improve|polish)\b.*\b(?:ui|ux|layout)$/i;
/** Words that set one way against another, or say how things are to be from now on. */
const TAKES_A_SIDE =
  /\b(?:instead|rather than|replace|always|never|only|no|not|default|prefer|if)\b|不|改[用為为成]/i;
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
  const stated = approachIn(sentencesUnder(how)) ?? intentIn(context, title);
  const step = namesOf(steps) || (isTask && steps.flatMap(sentencesUnder).slice(0, 4).find(isOrder)) || "";
  // The steps of a repair are work, unless one of them changes how the thing is meant to behave.
  const isWork = isTask && REPAIR.test(title) && !TAKES_A_SIDE.test(step);
  const approach = stated?.replace(GOAL, "").replace(ONE_PLACE, "") ?? (isWork ? "" : step);
  const listed = title ? listedIn(sections, title) : [];
  const summary = [title, approach].filter(Boolean).join(" — ");
  if ((!approach && isTask) || substanceOf(summary) < 3) return listed;
  // "Create `notes.md`" names a file, and no choice.
  if (/^(?:create|add|write) `[^`]+\.\w+`$/i.test(summary)) return listed;
  const whole = ruling("decision", "plan", summary, reasonOf(context.filter((each) => each !== stated)));
  return [whole, ...listed];
}

/** The opening of a section on the approach. A sentence that leads into a list says more than the list's first item. */
function approachIn(sentences: readonly string[]): string | undefined {
  const [first = ""] = sentences;
  const lead = first.replace(/\s*[:：]$/, "");
  if (lead !== first && isStatement(lead) && !ANNOUNCES.test(lead)) return lead;
  return sentences.slice(0, 2).find(isStatement);
}

/** The sentence of the context that says what is to be, if it says more than the title. */
function intentIn(context: readonly string[], title: string): string | undefined {
  const known = termsOf(`${title} user wants plan change feature adds`);
  return [GOAL, INTENT]
    .flatMap((form) => context.filter((sentence) => form.test(sentence) && isStatement(sentence)))
    .find((sentence) => termsOf(sentence).size - countShared(termsOf(sentence), known) >= 3);
}

/**
 * Items such as "**Soft delete** - rows are needed for audits" under a heading such as "Key decisions". One that gives
 * no reason and takes no side is a detail of the plan.
 */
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
    .flatMap((item) => {
      const [first = item, ...rest] = sentencesOf(item);
      const reason = reasonIn(item) ?? rest.join(" ");
      // What follows a dash is a remark, as in "keeps its shape - no breaking changes".
      const [choice = ""] = first.split(/ [-–—] /, 1);
      if (!reason && !TAKES_A_SIDE.test(choice)) return [];
      return ruling("decision", "plan", inContext(first, title), reason);
    });
}

function sentencesUnder(section: Sections[number] | undefined): string[] {
  return sentencesByParagraph(section?.text.slice(0, LONGEST_SECTION) ?? "")
    .flat()
    .filter((sentence) => /\p{L}/u.test(sentence));
}

function isStatement(sentence: string): boolean {
  return !/[:：]$|^files?:|^`[^`]+\.\w+` [—–-] /i.test(sentence) && substanceOf(sentence) >= 4;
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
