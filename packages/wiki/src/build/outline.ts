import { posix } from "node:path";
import { termsOf } from "@backtrail/ranking";
import { decisionHeading } from "../pages/layout.js";
import { blockHash } from "../pages/merge.js";
import { pathFor } from "../pages/names.js";
import type { ProjectPractice } from "../source.js";
import { type Decision, isRestated, supersedes } from "./decisions.js";
import { failureItems } from "./failures.js";
import { groupByKeys } from "./groups.js";
import type { Notes } from "./notes.js";
import { chooseTopics, type Topic } from "./topics.js";

/** A decision in the log. */
export interface Logged extends Decision {
  notes: Notes;
  heading: string;
  supersededBy?: Logged;
}

/** What gets a page. */
export interface Subject {
  page: string;
  name: string;
  /** Oldest first. */
  notes: Notes[];
}

export interface FileSubject extends Subject {
  project: Subject;
  /** Those whose work changed it. */
  decisions: Logged[];
}

export interface ProjectSubject extends Subject {
  practice?: ProjectPractice;
  /** The page of its quotations, once they are too many for its own. */
  explanations?: Subject;
}

/** Which pages there are, and what belongs on each. */
export interface PagePlan {
  /** Oldest first. */
  decisions: Logged[];
  projects: ProjectSubject[];
  files: FileSubject[];
  topics: (Subject & Topic)[];
}

/** Files that nearly every change touches, which therefore get no page. */
const ROUTINE =
  /(?:^|\/)(?:package(?:-lock)?\.json|[^/]*\.lock|pnpm-lock\.yaml|go\.(?:mod|sum)|cargo\.toml|pyproject\.toml|\.gitignore|(?:readme|changelog|claude|agents|todo)\.md|__init__\.py)$|(?:^|[/._])(?:tests?|spec)[/._]/i;

/** A project's own page holds this many quotations. */
const FEW_QUOTES = 12;

/** How many earlier decisions with a word in common are compared with each. */
const LOOKBACK = 40;

/** @param pageFor - The path that a page has already, in whatever case. Null where a file that is no page has it. */
export function planPages(
  given: readonly Notes[],
  { ignore = [], practices = [] }: { ignore?: readonly string[]; practices?: readonly ProjectPractice[] },
  pageFor: (path: string) => string | null,
): PagePlan {
  const order = ({ source, time }: Notes) =>
    `${source.date} ${String(time).padStart(15)} ${source.id} ${source.title}`;
  const all = given.toSorted((a, b) => (order(a) < order(b) ? -1 : 1));
  const ignored = new Set(ignore.map((name) => name.toLowerCase()));
  const isIgnored = (name: string) => ignored.has(name.toLowerCase());
  const taken = new Set<string>();
  const place = (type: "topic" | "entity", name: string, identity: string) => {
    const plain = pathFor(type, name);
    const path =
      taken.has(plain.toLowerCase()) || pageFor(plain) === null
        ? pathFor(type, `${blockHash(identity).slice(0, 4)} ${name}`)
        : plain;
    taken.add(path.toLowerCase());
    return pageFor(path) ?? path;
  };

  const decisions = logOf(all);
  const projects = [...groupByKeys(all, ({ source }) => (source.project ? [source.project] : []))]
    .map(([name, notes]) => ({ name, notes, practice: practices.find(({ project }) => project === name) }))
    .filter((each) => /[\p{L}\p{N}]/u.test(each.name) && !isIgnored(each.name) && deservesPage(each))
    .map((project) => ({ ...project, page: place("entity", project.name, project.name) }))
    .map((project): ProjectSubject => {
      const { notes } = project;
      const name = `${project.name} explanations`;
      if (notes.flatMap(({ quotes }) => quotes).length <= FEW_QUOTES) return project;
      return { ...project, explanations: { name, notes, page: place("entity", name, name) } };
    });
  const files = projects
    .flatMap((project) => {
      const own = decisions.filter(({ notes }) => notes.source.project === project.name);
      return [...groupByKeys(own, filesOf)]
        .map(([name, decisions]) => ({
          name,
          decisions,
          project,
          notes: [...new Set(decisions.map(({ notes }) => notes))],
        }))
        .filter(
          ({ name, notes }) =>
            notes.length >= Math.max(2, own.length / 12) && !ROUTINE.test(name) && !isIgnored(name),
        );
    })
    .sort((a, b) => b.notes.length - a.notes.length)
    .slice(0, Math.min(40, Math.ceil(Math.sqrt(all.length))))
    .map((file) => ({
      ...file,
      page: place("entity", `${file.project.name} ${posix.basename(file.name)}`, file.name),
    }));
  const topics = chooseTopics(all, isIgnored).map((topic) => ({
    ...topic,
    page: place("topic", topic.name, topic.key),
  }));
  return { decisions, projects, files, topics };
}

/** The files that were changed in the turn that took a decision up. */
export function filesOf({ notes, accepted, label }: Logged): string[] {
  return notes.changes.find((change) => change.label === (accepted?.label ?? label))?.files ?? [];
}

function deservesPage({ notes, practice }: Omit<ProjectSubject, "page">): boolean {
  return (
    notes.some(({ decisions, rules, open }) => decisions.length + rules.length + open.length > 0) ||
    notes.filter(({ quotes }) => quotes.length > 0).length >= 2 ||
    failureItems(practice?.failures).length > 0
  );
}

/** Rulings say what replaced them. Other decisions are compared by wording, within their project. */
function logOf(all: readonly Notes[]): Logged[] {
  const decisions = all
    .flatMap((notes) =>
      notes.decisions.map(
        (each): Logged => ({ ...each, notes, heading: decisionHeading(each.date, each.title) }),
      ),
    )
    .sort((a, b) => a.time - b.time);
  const log = new Map<string, Logged>();
  const byTerm = new Map<string, Logged[]>();
  for (const decision of decisions) {
    const keys = [...termsOf(decision.isStated ? decision.text : "")].map(
      (term) => `${decision.notes.source.project ?? ""}\n${term}`,
    );
    const related = [...new Set(keys.flatMap((key) => byTerm.get(key)?.slice(-LOOKBACK) ?? []))].filter(
      (earlier) => !earlier.supersededBy && earlier.ref !== decision.ref,
    );
    if (related.some((earlier) => earlier.date === decision.date && isRestated(earlier, decision))) continue;
    for (let copy = 2; log.has(decision.heading); copy++)
      decision.heading = decisionHeading(decision.date, `${decision.title} (${copy})`);
    for (const earlier of related) if (supersedes(decision, earlier)) earlier.supersededBy = decision;
    for (const key of keys) byTerm.set(key, [...(byTerm.get(key)?.slice(-LOOKBACK) ?? []), decision]);
    log.set(decision.heading, decision);
  }
  const byId = new Map(
    [...log.values()].flatMap((each) => [each.id, ...(each.repeats ?? [])].map((id) => [id, each] as const)),
  );
  for (const decision of log.values())
    if (decision.replacedBy) decision.supersededBy = byId.get(decision.replacedBy);
  return [...log.values()];
}
