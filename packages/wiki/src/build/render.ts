import { posix } from "node:path";
import { literal } from "../markdown/write.js";
import { cite } from "../pages/citations.js";
import { counted, joinedWithAnd, sessionLine } from "../pages/layout.js";
import type { Built } from "../pages/merge.js";
import { DECISIONS } from "../pages/names.js";
import type { Notes } from "./notes.js";
import {
  type FileSubject,
  groupByKeys,
  isRoutine,
  type Logged,
  type PagePlan,
  type Subject,
} from "./outline.js";
import { PageWriter } from "./page-writer.js";
import { best } from "./quotes.js";
import { mentions } from "./topics.js";

/** A page quotes from this many sources, the latest ones. */
const MOST_SOURCES = 25;
/** A project's page shares about this many quotations among its sources. */
const QUOTES_PER_PAGE = 70;
const MOST_LISTED = 12;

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
    const { notes, rationale, accepted, symptom, outcome, supersededBy: later } = decision;
    const add = (part: string, text: string) => page.add(`${decision.ref} ${decision.text} ${part}`, text);
    const mention = (other: Logged) => `${page.linkDecision(other)} of ${other.date}`;
    add("heading", decision.heading);
    if (later) add("superseded", `**Superseded** by ${mention(later)}.${cite(later)}`);
    const assent = accepted ? ` Accepted: “${literal(accepted.text)}”${cite(accepted)}` : "";
    add("decision", `**Decision:** ${literal(decision.text)}${assent}`);
    if (rationale)
      add(
        "rationale",
        `**Rationale:** ${literal(rationale.text)}${rationale.ref === decision.ref ? "" : cite(rationale)}`,
      );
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

function period(all: readonly Notes[]): string {
  const first = all[0]?.span?.[0].date;
  const last = all.at(-1)?.span?.[1].date;
  return first === last ? `on ${first}` : `between ${first} and ${last}`;
}

/** As `4 sessions`, unless some are documents or events. */
function sources(all: readonly Notes[]): string {
  const areSessions = all.every(({ span }) => span?.[0].label.startsWith("turn"));
  return counted(all.length, areSessions ? "session" : "source");
}

function decisionItems(page: PageWriter, decisions: readonly Logged[]): Built[] {
  return decisions
    .slice(-MOST_SOURCES)
    .reverse()
    .map((decision) => {
      const { supersededBy: later, date, notes, heading } = decision;
      const title = page.linkDecision(decision);
      const text = later ? `~~${title}~~, superseded on ${later.date}` : title;
      return { key: heading, text: `- ${date}: ${text}${page.cite(notes, decision)}` };
    });
}

/** A link to another page, with the sources that the two share. */
function relation(page: PageWriter, other: Subject, common: readonly Notes[], verb: string): Built[] {
  const latest = common.at(-1);
  if (!latest?.span) return [];
  const text = `- ${page.link(other)} — ${verb} ${sources(common)}${page.cite(latest, latest.span[0])}`;
  return [{ key: other.page, text }];
}

function common(a: readonly Notes[], b: Iterable<Notes>): Notes[] {
  const others = new Set(b);
  return a.filter((notes) => others.has(notes));
}

function projectPage(page: PageWriter, project: Subject, { decisions, files, topics }: PagePlan): void {
  const { notes: all, name } = project;
  const own = decisions.filter(({ notes }) => notes.source.project === name);
  const changed = [...groupByKeys(all, ({ changes }) => changes.flatMap((change) => change.files))];
  const busiest = changed
    .filter(([path, notes]) => notes.length > 1 && !isRoutine(path))
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, 3);
  const role = [
    `${literal(name)} is a project with ${sources(all)} ${period(all)}`,
    own.length > 0 ? ` and ${counted(own.length, "recorded decision")}.` : ".",
    busiest.length > 0
      ? ` Most often changed: ${joinedWithAnd(busiest.map(([path]) => literal(`\`${path}\``)))}.`
      : "",
  ];
  page.section("## Role", [{ key: "role", text: role.join("") + page.citeSpan(all) }]);
  page.section("## Relationships", [
    ...topics
      .map((topic) => ({ topic, both: common(all, topic.about) }))
      .sort((a, b) => b.both.length - a.both.length)
      .slice(0, MOST_LISTED)
      .flatMap(({ topic, both }) => relation(page, topic, both, "the subject of")),
    ...files.flatMap((file) =>
      file.project === project ? relation(page, file, file.notes, "changed in") : [],
    ),
  ]);
  page.section("## Decisions", decisionItems(page, own));
  const latest = (field: "rules" | "open") =>
    [
      ...new Map(
        all.flatMap((notes) => notes[field].map((quote) => [quote.text, { notes, quote }] as const)),
      ).values(),
    ]
      .slice(-MOST_LISTED)
      .map(({ notes, quote }) => page.quote(notes, { ...quote, asked: notes.source.title }));
  page.section("## Instructions given", latest("rules"));
  page.section("## Left open", latest("open"));
  const each = Math.max(3, Math.min(6, Math.floor(QUOTES_PER_PAGE / all.length)));
  page.section(
    "## Details",
    all
      .filter(({ quotes }) => quotes.length > 0)
      .slice(-MOST_SOURCES)
      .flatMap((notes) =>
        page.detail(notes, [
          ...best(notes.quotes, each).map((quote) => page.quote(notes, quote)),
          ...commitItem(page, notes),
        ]),
      ),
  );
}

function commitItem(page: PageWriter, notes: Notes): Built[] {
  const subjects = notes.commits.map(({ text }) => `“${literal(text)}”`);
  const [first] = notes.commits;
  return first
    ? [
        {
          key: `${first.ref} commits`,
          text: `- Committed ${joinedWithAnd(subjects)}.${page.cite(notes, ...notes.commits)}`,
        },
      ]
    : [];
}

function filePage(page: PageWriter, file: FileSubject, { decisions, files, topics }: PagePlan): void {
  const { notes: all, name, project } = file;
  const changesIn = (notes: Notes) => notes.changes.filter((change) => change.files.includes(name));
  const isAtChange = (notes: Notes, label: string) =>
    changesIn(notes).some((change) => change.label === label);
  const role = `${literal(`\`${name}\``)} is a file of ${page.link(project)}, changed in ${sources(all)} ${period(all)}.`;
  page.section("## Role", [{ key: "role", text: role + page.citeSpan(all) }]);
  const related = (other: Subject, theirs: Iterable<Notes>, verb: string) => {
    const both = common(all, theirs);
    return both.length >= 2 ? relation(page, other, both, verb) : [];
  };
  page.section("## Relationships", [
    ...relation(page, project, all, "its project; changed in"),
    ...files.flatMap((other) => (other === file ? [] : related(other, other.notes, "changed with it in"))),
    ...topics.flatMap((topic) => related(topic, topic.about, "the subject of")),
  ]);
  page.section(
    "## Decisions",
    decisionItems(
      page,
      decisions.filter(({ notes, label }) => all.includes(notes) && isAtChange(notes, label)),
    ),
  );
  page.section(
    "## Details",
    all.slice(-MOST_SOURCES).flatMap((notes) => {
      const change = changesIn(notes).at(-1);
      const quotes = notes.quotes.filter(
        ({ label, text }) => isAtChange(notes, label) || text.includes(posix.basename(name)),
      );
      const items = best(quotes, 2).map((quote) => page.quote(notes, quote));
      if (change && (change.commit || items.length === 0)) {
        const what = change.commit ? `Changed, and then committed “${literal(change.commit)}”.` : "Changed.";
        items.push({ key: change.ref, text: `- ${what}${page.cite(notes, change)}` });
      }
      return page.detail(notes, items);
    }),
  );
}

function topicPage(page: PageWriter, topic: PagePlan["topics"][number], outline: PagePlan): void {
  const { key, about, name } = topic;
  const chapters = topic.notes
    .map((notes) => {
      const quotes = notes.quotes.flatMap((quote) => {
        const isMention = mentions(quote.text, key);
        return isMention || about.has(notes) ? { ...quote, worth: quote.worth + (isMention ? 1.5 : 0) } : [];
      });
      return { notes, quotes: best(quotes, about.has(notes) ? 3 : 1) };
    })
    .filter(({ quotes }) => quotes.length > 0);
  const all = chapters.map(({ notes }) => notes);
  const decisions = outline.decisions.filter((each) => all.includes(each.notes) && isOn(each, key));
  const standing = decisions.findLast(({ supersededBy, symptom }) => !supersededBy && !symptom);
  const projects = [...groupByKeys(all, ({ source }) => (source.project ? [source.project] : [])).keys()];
  const named = projects.slice(0, 5).map((each) => {
    const project = outline.projects.find((subject) => subject.name === each);
    return project ? page.link(project) : literal(each);
  });
  if (projects.length > 5) named.push(`${projects.length - 5} more`);
  const where = named.length > 0 ? ` of ${joinedWithAnd(named)}` : "";
  page.section("## Overview", [
    {
      key: "count",
      text: `${literal(name)} came up in ${sources(all)}${where} ${period(all)}.${page.citeSpan(all)}`,
    },
    ...(standing
      ? [
          {
            key: "standing",
            text: `**Latest decision:** ${literal(standing.text)}${page.cite(standing.notes, standing)}`,
          },
        ]
      : []),
  ]);
  page.section(
    "## Relationships",
    [...outline.topics, ...outline.files]
      .flatMap((other) => {
        const both = other === topic ? [] : common([...about], other.notes);
        return both.length >= 2 ? relation(page, other, both, "also in") : [];
      })
      .slice(0, MOST_LISTED),
  );
  page.section("## Decisions", decisionItems(page, decisions));
  const ranked = chapters.map((each, at) => ({
    ...each,
    worth: at + (about.has(each.notes) ? chapters.length : 0),
  }));
  page.section(
    "## Details",
    best(ranked, Math.min(MOST_SOURCES, 2 * about.size + 1)).flatMap(({ notes, quotes }) =>
      page.detail(
        notes,
        quotes.map((quote) => page.quote(notes, quote)),
      ),
    ),
  );
}
