import { anchorOf } from "../markdown/parse.js";
import { code, literal } from "../markdown/write.js";
import { cite } from "../pages/citations.js";
import { detailHeading, joinedWithAnd, sessionLine } from "../pages/layout.js";
import type { Built } from "../pages/merge.js";
import { DECISIONS, linkTo } from "../pages/names.js";
import { capitalised, clipped } from "../text.js";
import { failureItems } from "./failures.js";
import { groupByKeys } from "./groups.js";
import { chosenAgreements, chosenCauses, chosenDecisions, MOST_DECISIONS } from "./highlights.js";
import type { Notes } from "./notes.js";
import type { FileSubject, Logged, PagePlan, ProjectSubject, Subject } from "./outline.js";
import { PageWriter } from "./page-writer.js";
import { best, type Quote } from "./quotes.js";
import { mentions } from "./topics.js";

/** A project's explanations share this many quotations among its sources. */
const MOST_QUOTES = 300;
const MOST_ON_TOPIC = 20;
const MOST_OPEN = 12;
/** Formatting or linting the file at hand is no routine of the project. */
const TIDIES_ONE_FILE = /^(?:format|lint) \S+ .* [\w.-]+\/[\w./-]+\.(?!json|toml|ya?ml|sh)\w+$/;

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
  for (const project of outline.projects) {
    if (project.explanations)
      write(project.explanations, (page, { notes }) => {
        page.section("## Relationships", linkItems(page, [project]));
        page.section("## Details", details(page, notes, MOST_QUOTES));
      });
  }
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
  const chosen = chosenDecisions(decisions);
  return chosen.map((decision) => {
    const { supersededBy: later, date, notes, heading, rationale, reply } = decision;
    const title = page.linkDecision(decision);
    // One reply answers all the decisions of a prompt, and is given with the first.
    const isFirst = chosen.find((other) => other.reply?.text === reply?.text) === decision;
    const said = rationale ?? (isFirst ? reply : undefined);
    const reason =
      said && !title.toLowerCase().includes(said.text.replace(/\.$/, "").slice(0, 30).toLowerCase())
        ? ` ${rationale ? "Why" : "Reply"}: ${literal(clipped(said.text, 240))}`
        : "";
    const text = later
      ? `~~${title}~~, superseded on ${later.date} by ${page.linkDecision(later)}`
      : title + reason;
    const places = said && reason && !later ? [decision, said] : [decision];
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
      const { summary, rationale } = rule;
      const reason = rationale && !summary.includes(rationale) ? ` Why: ${literal(rationale)}` : "";
      return { key: rule.id, text: `- ${literal(summary)}${reason}${repeats}${page.cite(notes, rule)}` };
    });
}

/** Where few decisions give a reason, the causes that sessions found tell why things are as they are. */
function causeItems(page: PageWriter, explanations: Subject, most: number): Built[] {
  return chosenCauses(explanations.notes, most).map(({ notes, quote }) => {
    const { date, title } = notes.source;
    const link = linkTo(page.page, explanations.page, title, anchorOf(detailHeading(notes.source)));
    return {
      key: quote.ref,
      text: `- ${date}: ${link} ${literal(clipped(quote.text, 320))}${page.cite(notes, quote)}`,
    };
  });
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
    const isKnown = ({ label, asked }: Quote, at: number) =>
      (own[at - 1]?.label === label && own[at - 1]?.asked === asked) || asked === notes.source.title;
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
  const { notes: all, name, practice, explanations } = project;
  const isOwn = ({ source }: Notes) => source.project === name;
  const own = decisions.filter(({ notes }) => isOwn(notes));
  const listed = decisionItems(page, own);
  const more = {
    key: "more",
    text: `- ${linkTo(page.page, DECISIONS, "The whole log")}`,
  };
  page.section("## Decisions", [...listed, ...(own.length > listed.length ? [more] : [])]);
  const room = Math.max(0, MOST_DECISIONS - own.filter(({ rationale }) => rationale).length);
  if (explanations) {
    const agreed = chosenAgreements(all, room).map(({ notes, quote }) => page.quote(notes, quote));
    page.section("## Also agreed", agreed);
    page.section("## Causes found", causeItems(page, explanations, room));
  }
  page.section("## Rules", ruleItems(page, all));
  page.section("## Known failures", failureItems(practice?.failures));
  page.section(
    "## Commands",
    (practice?.commands ?? [])
      .filter(({ kind, command }) => !TIDIES_ONE_FILE.test(`${kind} ${command}`))
      .map((run) => ({
        key: run.command,
        text: `- ${literal(capitalised(run.kind))}: ${code(run.command)}${cite(run)}`,
      })),
  );
  page.section(
    "## Topics",
    linkItems(
      page,
      topics.filter(({ notes }) => notes.some(isOwn)),
    ),
  );
  const related = [
    ...files.filter((file) => file.project === project),
    ...(explanations ? [explanations] : []),
  ];
  page.section("## Relationships", linkItems(page, related));
  const open = new Map(
    all.flatMap((notes) => notes.open.map((quote) => [quote.text, { notes, quote }] as const)),
  );
  page.section(
    "## Left open",
    [...open.values()]
      .slice(-MOST_OPEN)
      .map(({ notes, quote }) => page.quote(notes, { ...quote, asked: notes.source.title })),
  );
  if (!explanations) page.section("## Details", details(page, all, MOST_QUOTES));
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
