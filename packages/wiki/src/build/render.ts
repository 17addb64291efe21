import { code, literal } from "../markdown/write.js";
import { cite } from "../pages/citations.js";
import { counted, joinedWithAnd, sessionLine } from "../pages/layout.js";
import type { Built } from "../pages/merge.js";
import { DECISIONS } from "../pages/names.js";
import type { ProjectPractice } from "../source.js";
import { capitalised, clipped, givesReason } from "../text.js";
import { groupByKeys } from "./groups.js";
import type { Notes } from "./notes.js";
import type { FileSubject, Logged, PagePlan, ProjectSubject, Subject } from "./outline.js";
import { PageWriter } from "./page-writer.js";
import { best, gistOf, type Quote } from "./quotes.js";
import { mentions } from "./topics.js";

/** A page lists this many decisions, the latest ones. The log has all. */
const MOST_DECISIONS = 25;
/** A project's page shares this many quotations among its sources. */
const MOST_QUOTES = 300;
const MOST_ON_TOPIC = 20;
const MOST_OPEN = 12;
/** In sessions. */
const COMMON_FAILURE = 3;
/** What follows a remedy in its line to hand in that day's work. Nobody should run it again. */
const HANDING_IN = / *(?:&&|;) *git (?:add|commit|push)\b.*/s;

/** The blocks of every page, by its path. */
export function renderPages(outline: PagePlan): Map<string, Built[]> {
  const log = groupByKeys(outline.decisions, ({ ref }) => [ref]);
  const pages = new Map<string, Built[]>();
  const write = <Kind extends Subject>(
    subject: Kind,
    render: (page: PageWriter, subject: Kind, outline: PagePlan) => void,
  ) => {
    const page = new PageWriter(subject.page, subject.name, log);
    render(page, subject, outline);
    pages.set(subject.page, page.finish());
  };
  for (const project of outline.projects) write(project, projectPage);
  for (const file of outline.files) write(file, filePage);
  for (const topic of outline.topics) write(topic, topicPage);
  if (outline.decisions.length > 0)
    pages.set(DECISIONS, decisionLog(new PageWriter(DECISIONS, "Decisions", log), outline));
  return pages;
}

function decisionLog(page: PageWriter, { decisions, projects, topics }: PagePlan): Built[] {
  const replaced = groupByKeys(decisions, ({ supersededBy }) => (supersededBy ? [supersededBy.heading] : []));
  for (const decision of decisions.toReversed()) {
    const { notes, rationale, reply, symptom, outcome, supersededBy: later } = decision;
    const add = (part: string, text: string) =>
      page.add(`${decision.id ?? `${decision.ref} ${decision.text}`} ${part}`, text);
    const mention = (other: Logged) => `${page.linkDecision(other)} of ${other.date}`;
    add("heading", decision.heading);
    if (later) add("superseded", `**Superseded** by ${mention(later)}.${cite(later)}`);
    add("decision", `**Decision:** ${literal(decision.text)}`);
    if (rationale)
      add(
        "rationale",
        `**Rationale:** ${literal(rationale.text)}${rationale.ref === decision.ref ? "" : cite(rationale)}`,
      );
    if (reply) add("reply", `**Reply:** ${literal(reply.text)}${cite(reply)}`);
    if (symptom) add("symptom", `**Rationale:** It would explain this: ${literal(symptom)}`);
    if (outcome)
      add(
        "outcome",
        `**Outcome:** ${literal([outcome.verdict, outcome.evidence].filter(Boolean).join(": "))}${cite(outcome)}`,
      );
    const earlier = replaced.get(decision.heading);
    if (earlier) add("supersedes", `**Supersedes:** ${joinedWithAnd(earlier.map(mention))}`);
    const related = [
      ...projects.filter(({ name }) => name === notes.source.project),
      ...topics.filter((topic) => topic.notes.includes(notes) && isOn(decision, topic.key)),
    ];
    if (related.length > 0) add("related", `**See:** ${related.map((each) => page.link(each)).join(", ")}`);
    add("session", sessionLine(notes.source, decision));
  }
  return page.blocks();
}

function isOn({ title, text }: Logged, key: string): boolean {
  return mentions(`${title}. ${text}`, key);
}

/** Each with the start of its reason. */
function decisionItems(page: PageWriter, decisions: readonly Logged[]): Built[] {
  return decisions
    .slice(-MOST_DECISIONS)
    .reverse()
    .map((decision) => {
      const { supersededBy: later, date, notes, heading, rationale } = decision;
      const title = page.linkDecision(decision);
      const reason =
        rationale &&
        !title.toLowerCase().includes(rationale.text.replace(/\.$/, "").slice(0, 30).toLowerCase())
          ? ` Why: ${literal(clipped(rationale.text, 240))}`
          : "";
      const text = later
        ? `~~${title}~~, superseded on ${later.date} by ${page.linkDecision(later)}`
        : title + reason;
      const places = rationale && !later ? [decision, rationale] : [decision];
      return { key: heading, text: `- ${date}: ${text}${page.cite(notes, ...places)}` };
    });
}

/** Those that stand, the most often said first. */
function ruleItems(page: PageWriter, all: readonly Notes[], key?: string): Built[] {
  return all
    .flatMap((notes) => notes.rules.map((rule) => ({ notes, rule })))
    .filter(({ rule }) => !rule.replacedBy && (!key || mentions(rule.summary, key)))
    .sort((a, b) => (b.rule.count ?? 1) - (a.rule.count ?? 1) || b.rule.time - a.rule.time)
    .map(({ notes, rule }) => {
      const repeats = (rule.count ?? 1) > 1 ? ` (said ${rule.count} times)` : "";
      return { key: rule.id, text: `- ${literal(rule.summary)}${repeats}${page.cite(notes, rule)}` };
    });
}

/** One edit mends one case of an error, so it is only told with a cause. Unless a command mended it, an error must be common. */
function failureItem({ diagnosis, fix, ...failure }: ProjectPractice["failures"][number]): Built[] {
  const said = fix && diagnosis ? gistOf(diagnosis.text) : "";
  const isExplained = givesReason(said);
  const remedy = fix?.commands.length
    ? `running ${joinedWithAnd(fix.commands.map((command) => code(clipped(command.replace(HANDING_IN, ""), 160))))}`
    : isExplained && `changing ${joinedWithAnd(fix?.files.map(code) ?? [])}`;
  if (!fix?.commands.length && failure.sessions < COMMON_FAILURE) return [];
  const error = clipped(failure.error.replace(/\s*[─━═=-]{4,}.*/, ""), 200);
  const sentences = [
    `${code(error)}, or an error like it, showed in ${counted(failure.sessions, "session")}.${cite(failure)}`,
    diagnosis && isExplained && `“${literal(clipped(said, 300))}”${cite(diagnosis)}`,
    fix && remedy && `Once fixed by ${remedy}.${cite(fix)}`,
  ];
  return error ? [{ key: failure.error, text: `- ${sentences.filter(Boolean).join(" ")}` }] : [];
}

function linkItems(page: PageWriter, others: readonly Subject[]): Built[] {
  return others.map((other) => ({ key: other.page, text: `- ${page.link(other)}` }));
}

/** The best quotations, under the headings of their sources. */
function details(page: PageWriter, all: readonly Notes[], most: number, key?: string): Built[] {
  // Of equals, the later ones stay.
  const quotes = all
    .toReversed()
    .flatMap((notes) => notes.quotes.filter(({ text }) => !key || mentions(text, key)));
  const kept = new Set(best(quotes, most));
  return all.flatMap((notes) => {
    const own = notes.quotes.filter((quote) => kept.has(quote));
    // A question is given once for its answers, and not where it is the heading.
    const isKnown = ({ ref, asked }: Quote, at: number) =>
      own[at - 1]?.ref === ref || asked === notes.source.title;
    const items = own.map((quote, at) => (isKnown(quote, at) ? { ...quote, asked: undefined } : quote));
    return page.detail(
      notes,
      items.map((quote) => page.quote(notes, quote)),
    );
  });
}

function projectPage(
  page: PageWriter,
  project: ProjectSubject,
  { decisions, files, topics }: PagePlan,
): void {
  const { notes: all, name, practice } = project;
  const isOwn = ({ source }: Notes) => source.project === name;
  page.section(
    "## Decisions",
    decisionItems(
      page,
      decisions.filter(({ notes }) => isOwn(notes)),
    ),
  );
  page.section("## Rules", ruleItems(page, all));
  page.section("## Known failures", practice?.failures.flatMap(failureItem) ?? []);
  page.section(
    "## Commands",
    practice?.commands.map((run) => ({
      key: run.command,
      text: `- ${literal(capitalised(run.kind))}: ${code(run.command)}${cite(run)}`,
    })) ?? [],
  );
  page.section(
    "## Relationships",
    linkItems(page, [
      ...topics.filter(({ notes }) => notes.some(isOwn)),
      ...files.filter((file) => file.project === project),
    ]),
  );
  const open = new Map(
    all.flatMap((notes) => notes.open.map((quote) => [quote.text, { notes, quote }] as const)),
  );
  page.section(
    "## Left open",
    [...open.values()]
      .slice(-MOST_OPEN)
      .map(({ notes, quote }) => page.quote(notes, { ...quote, asked: notes.source.title })),
  );
  page.section("## Details", details(page, all, MOST_QUOTES));
}

function filePage(page: PageWriter, file: FileSubject): void {
  page.section("## Decisions", decisionItems(page, file.decisions));
  page.section("## Relationships", linkItems(page, [file.project]));
}

function topicPage(page: PageWriter, topic: PagePlan["topics"][number], plan: PagePlan): void {
  const { key, notes: all } = topic;
  const projects = plan.projects.filter(({ name }) => all.some(({ source }) => source.project === name));
  page.section(
    "## Decisions",
    decisionItems(
      page,
      plan.decisions.filter((each) => all.includes(each.notes) && isOn(each, key)),
    ),
  );
  page.section(
    "## Rules",
    ruleItems(
      page,
      projects.flatMap(({ notes }) => notes),
      key,
    ),
  );
  page.section("## Relationships", linkItems(page, projects));
  page.section("## Details", details(page, all, MOST_ON_TOPIC, key));
}
