import { type Cooccurrence, isStable, neighborsOf } from "../edges.js";
import { coactivity } from "../maneuvers.js";

const DAY_MS = 86_400_000;
/** Folders that agents are started in, and generated names of worktrees. A repository may have such a name. */
const NO_PROJECT =
  /^(?:Users|Documents(?:-dev)?|Downloads|Desktop|Library|home|workspace|images|tmp|var|private|node_modules|dev|repo|dist|spec|unknown|\/|\?|[a-z]+-[a-z]+-(?=[a-f]*\d)[\da-f]{6,}|agent-[\da-f]{8,})$/;

const isRepositoryId = (projectId: string) => !/^(?:\/|[A-Z]:|$)/.test(projectId);

/** A project's name and id, and when it was worked on. */
export interface ProjectPresence {
  /** Any number that tells it from the others. */
  row: number;
  project: string;
  projectId: string;
  /** Epoch milliseconds. */
  times: number[];
}

/** What the reader's setup adds. */
export interface ProjectOptions {
  /** More names of folders that are no project, such as the home folder's. */
  containers: readonly string[];
  /** The names or ids of projects, by alias. */
  aliases: Readonly<Record<string, readonly string[]>>;
  timeZone?: string;
}

/** The projects of a history, each under one name. */
export class Projects {
  /** Which were worked on in the same days. */
  readonly days: Cooccurrence;
  readonly #aliases: ProjectOptions["aliases"];
  readonly #known: (ProjectPresence & { name: string })[];
  readonly #names: Map<number, string>;

  constructor(all: readonly ProjectPresence[], { containers, aliases, timeZone }: ProjectOptions) {
    this.#aliases = aliases;
    const isProject = ({ project, projectId }: ProjectPresence) =>
      project !== "" &&
      (isRepositoryId(projectId) || !(NO_PROJECT.test(project) || containers.includes(project)));
    this.#known = named(all.filter(isProject));
    this.#names = new Map(this.#known.map(({ row, name }) => [row, name]));
    const dayOf = localDays(timeZone);
    this.days = coactivity(
      this.#known.flatMap(({ name, times }) =>
        Array.from(new Set(times.map(dayOf)), (day) => ({ day, project: name })),
      ),
    );
  }

  /** Undefined for a folder that is no project. */
  nameOf(row: number): string | undefined {
    return this.#names.get(row);
  }

  rowsOf(name: string | null): number[] {
    return this.#known.flatMap((known) => ((name ?? known.name) === known.name ? known.row : []));
  }

  /** The projects that share more of this one's days than chance explains. */
  relatedTo(name: string): { project: string; k: number; llr: number }[] {
    return neighborsOf(this.days.edges, name)
      .filter(isStable)
      .map(({ id, k, llr }) => ({ project: id, k, llr }));
  }

  activeDays(name: string): number {
    return this.days.nodes.find(({ id }) => id === name)?.df ?? 0;
  }

  /** By its id or its very name, and never by a part of one. */
  exactly(...names: string[]): string | undefined {
    const found = names.map((name) =>
      this.#busiest((known) => [known.name, known.project, known.projectId].includes(name)),
    );
    return found.find(Boolean);
  }

  /** By name or id, then by alias, then in any case, then by a part in either direction. The most active wins. */
  resolve(asked: string): string | undefined {
    const folded = asked.toLowerCase();
    const aliased = Object.entries(this.#aliases).flatMap(([alias, projects]) =>
      alias.toLowerCase() === folded ? projects : [],
    );
    return (
      this.exactly(asked) ??
      this.#busiest(({ project, projectId }) => aliased.includes(project) || aliased.includes(projectId)) ??
      this.#busiest(({ project }) => project.toLowerCase() === folded) ??
      this.#busiest(
        ({ project }) => project.toLowerCase().includes(folded) || folded.includes(project.toLowerCase()),
      )
    );
  }

  /** What to say of a name that fits no project. */
  unknown(shown: string): string {
    const busiest = this.days.nodes.slice(0, 8).map(({ id }) => id);
    if (busiest.length === 0) return "There is no history of any project yet.";
    return `History has no project "${shown}". The most active are ${busiest.join(", ")}.`;
  }

  #busiest(fits: (known: ProjectPresence & { name: string }) => boolean): string | undefined {
    const names = this.#known.filter(fits).map(({ name }) => name);
    return this.days.nodes.find(({ id }) => names.includes(id))?.id ?? names[0];
  }
}

/** Clones of one repository take the name of the busiest. Different repositories of one name go by their ids. */
function named(projects: readonly ProjectPresence[]): (ProjectPresence & { name: string })[] {
  const nameOfId = new Map<string, string>();
  for (const { project, projectId } of projects.toSorted((a, b) => a.times.length - b.times.length)) {
    if (isRepositoryId(projectId)) nameOfId.set(projectId, project);
  }
  const names = [...nameOfId.values()].sort();
  const shared = new Set(names.filter((name, at) => name === names[at + 1]));
  return projects.map((each) => {
    const name = nameOfId.get(each.projectId);
    return { ...each, name: name === undefined ? each.project : shared.has(name) ? each.projectId : name };
  });
}

/** Numbers the reader's days. A named zone is slow to ask, so it is asked twice a day unless its clocks change. */
function localDays(timeZone: string | undefined): (time: number) => number {
  const format = timeZone && new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (time: number) => {
    if (!format) return -new Date(time).getTimezoneOffset() * 60_000;
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
    return Number(`${sign}60000`) * (Number(hours) * 60 + Number(minutes));
  };
  const steady = new Map<number, number | null>();
  return (time) => {
    const start = Math.floor(time / DAY_MS) * DAY_MS;
    if (!steady.has(start))
      steady.set(start, offsetAt(start) === offsetAt(start + DAY_MS) ? offsetAt(start) : null);
    return Math.floor((time + (steady.get(start) ?? offsetAt(time))) / DAY_MS);
  };
}
