import { posix } from "node:path";
import { termsOf } from "@backtrail/ranking";
import { decisionHeading } from "../pages/layout.js";
import { blockHash } from "../pages/merge.js";
import { pathFor } from "../pages/names.js";
import { type Decision, isRestated, supersedes } from "./decisions.js";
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
}

/** Which pages there are, and what belongs on each. */
export interface PagePlan {
  /** Oldest first. */
  decisions: Logged[];
  projects: Subject[];
  files: FileSubject[];
  topics: (Subject & Topic)[];
}

/** Files that nearly every change touches, which therefore get no page. */
const ROUTINE =
  /(?:^|\/)(?:package(?:-lock)?\.json|[^/]*\.lock|pnpm-lock\.yaml|go\.(?:mod|sum)|cargo\.toml|pyproject\.toml|\.gitignore|(?:readme|changelog|claude|agents|todo)\.md|__init__\.py)$|(?:^|[/._])(?:tests?|spec)[/._]/i;

/** How many earlier decisions with a word in common are compared with each. */
const LOOKBACK = 40;

/** @param pageFor - The path that a page has already, in whatever case. */
export function planPages(
  given: readonly Notes[],
  ignore: readonly string[],
  pageFor: (path: string) => string,
): PagePlan {
  const order = ({ source, time }: Notes) =>
    `${source.date} ${String(time).padStart(15)} ${source.id} ${source.title}`;
  const all = given.filter(({ span }) => span).sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const ignored = new Set(ignore.map((name) => name.toLowerCase()));
  const isIgnored = (name: string) => ignored.has(name.toLowerCase());
  const taken = new Set<string>();
  const place = (type: "topic" | "entity", name: string, identity: string) => {
    const plain = pathFor(type, name);
    const path = taken.has(plain.toLowerCase())
      ? pathFor(type, `${blockHash(identity).slice(0, 4)} ${name}`)
      : plain;
    taken.add(path.toLowerCase());
    return pageFor(path);
  };

  const projects = [...groupByKeys(all, ({ source }) => (source.project ? [source.project] : []))]
    .filter(([name, notes]) => /[\p{L}\p{N}]/u.test(name) && !isIgnored(name) && deservesPage(notes))
    .map(([name, notes]) => ({ page: place("entity", name, name), name, notes }));
  const files = projects
    .flatMap((project) =>
      [...groupByKeys(project.notes, ({ changes }) => changes.flatMap(({ files }) => files))]
        .filter(([name, notes]) => matters(name, notes) && !isIgnored(name))
        .map(([name, notes]) => ({ name, notes, project })),
    )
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
  return { decisions: logOf(all), projects, files, topics };
}

export function isRoutine(file: string): boolean {
  return ROUTINE.test(file);
}

/** Three sessions changed the file, or two that each made a decision. */
function matters(file: string, notes: readonly Notes[]): boolean {
  return (
    !isRoutine(file) &&
    (notes.length >= 3 || notes.filter(({ decisions }) => decisions.length > 0).length >= 2)
  );
}

function deservesPage(notes: readonly Notes[]): boolean {
  return (
    notes.some(({ decisions, open }) => decisions.length + open.length > 0) ||
    notes.filter(({ quotes }) => quotes.length > 0).length >= 2
  );
}

export function groupByKeys<Item>(
  items: readonly Item[],
  keysOf: (item: Item) => string[],
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}

/** A decision can supersede only one of its own project. */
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
    const keys = [...termsOf(decision.text)].map((term) => `${decision.notes.source.project ?? ""}\n${term}`);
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
  return [...log.values()];
}
