import { keywordsOf } from "@backtrail/ranking";
import { filesOf, type Observation, titleOf } from "../model.js";
import { type Clause, clausesOf } from "./cues.js";

/** How many of its latest observations each kind of list shows. This bounds the work for one observation. */
const DEPTH = {
  project: 40,
  session: 40,
  opening: 1,
  changed: 1,
  touched: 8,
  subject: 8,
  effects: 20,
  superseded: 1,
  continued: 1,
};

/** Files are compared as files. As words, their folders and endings would join unrelated work. */
const PATH = /(?<!\S)\S*(?:\/\S+\/|\w\.[a-z]{1,4}\b)\S*/g;

/** Names a list of one project's observations that later ones look back on, such as those that changed one file. */
export interface ListName {
  /** `session` is named by a session's id, and `changed` and `touched` by a path. The others are the linker's own. */
  kind: string;
  /** Which one of its kind. */
  name: string;
}

/** The observations of one project that were linked before, and that precede all those now to be linked. */
export interface Past {
  /** The last `count` observations that were put on a list, the oldest first. */
  latest(list: ListName, count: number): Observation[];
  /** One observation, by its id. */
  find(id: string): Observation | undefined;
}

/** What a decision is about. */
export interface Subject {
  concepts: string[];
  topics: Map<string, string>;
  /** What its title chooses, in a form that is equal for two titles that choose the same. */
  choice?: string;
}

/** An observation, with what has been worked out of its text. */
export class Analyzed {
  readonly observation: Observation;
  /** Kept by the rule for decisions. */
  subject: Subject | undefined;
  /** Kept by {@link Lookback.lastOfSession}. */
  session: { last: Observation } | undefined;
  #files: string[] | undefined;
  #text: string | undefined;
  #heading: Map<string, string> | undefined;
  #clauses: Clause[] | undefined;

  constructor(observation: Observation) {
    this.observation = observation;
  }

  get files(): string[] {
    this.#files ??= filesOf(this.observation);
    return this.#files;
  }

  /** The keywords of its title and of the start of its prompt. */
  get heading(): Map<string, string> {
    const { title = "", prompt = "", isGuessed } = this.observation;
    const text = `${title}\n${prompt.slice(0, 160)}`;
    this.#heading ??= keywordsOf(isGuessed ? text.replace(PATH, " ") : text);
    return this.#heading;
  }

  get clauses(): Clause[] {
    this.#clauses ??= clausesOf(this.text);
    return this.#clauses;
  }

  /** Forgets what was worked out, which is larger than the observation and seldom needed again. */
  release(): void {
    this.subject = undefined;
    this.#files = undefined;
    this.#text = undefined;
    this.#heading = undefined;
    this.#clauses = undefined;
  }

  /** Its title and narrative, with no sentence twice. */
  get text(): string {
    const { narrative = "" } = this.observation;
    const title = titleOf(this.observation);
    this.#text ??= narrative.includes(title) ? narrative : `${title}\n${narrative}`;
    return this.#text;
  }
}

/** All that a rule may know of earlier observations. Rules see nothing else, so linking can resume anywhere. */
export class Lookback {
  readonly #past: Past | undefined;
  readonly #lists = new Map<string, Map<string, Analyzed[]>>();
  readonly #linked = new Map<string, Observation>();
  readonly #sessions = new Map<string, { last: Observation }>();
  #pending: { kind: keyof typeof DEPTH; name: string }[] = [];

  constructor(past: Past | undefined) {
    this.#past = past;
  }

  /** The oldest first. */
  latest(kind: keyof typeof DEPTH, name = ""): readonly Analyzed[] {
    return this.#past ? this.#list(kind, name) : (this.#lists.get(kind)?.get(name) ?? []);
  }

  /** The latest observation in the session of one that was linked before. */
  lastOfSession(entry: Analyzed): Observation {
    const { sessionId: name = "" } = entry.observation;
    entry.session ??= this.#sessions.get(name);
    if (!entry.session) {
      // Only the latest entry is read, since one observation may meet hundreds of sessions.
      const [last = entry.observation] = this.#past?.latest({ kind: "session", name }, 1) ?? [];
      entry.session = { last };
      this.#sessions.set(name, entry.session);
    }
    return entry.session.last;
  }

  find(id: string): Observation | undefined {
    return this.#linked.get(id) ?? this.#past?.find(id);
  }

  /** Notes a list for the observation that is being linked. It joins only afterwards, so that no rule links it to itself. */
  reserve(kind: keyof typeof DEPTH, name = ""): void {
    this.#pending.push({ kind, name });
  }

  /** Adds the observation to the lists that were reserved for it, and returns their names. */
  add(entry: Analyzed): ListName[] {
    const lists = this.#pending;
    this.#pending = [];
    this.#linked.set(entry.observation.id, entry.observation);
    for (const { kind, name } of lists) {
      const list = this.#list(kind, name);
      const dropped = list.push(entry) > DEPTH[kind] ? list.shift() : undefined;
      if (kind === "project") dropped?.release();
      if (kind !== "session") continue;
      const session = this.#sessions.get(name);
      if (session) session.last = entry.observation;
      else this.#sessions.set(name, { last: entry.observation });
    }
    return lists;
  }

  #list(kind: keyof typeof DEPTH, name: string): Analyzed[] {
    const lists = this.#lists.get(kind) ?? new Map<string, Analyzed[]>();
    if (lists.size === 0) this.#lists.set(kind, lists);
    let list = lists.get(name);
    if (!list) {
      list = this.#past?.latest({ kind, name }, DEPTH[kind]).map((each) => new Analyzed(each)) ?? [];
      lists.set(name, list);
    }
    return list;
  }
}
