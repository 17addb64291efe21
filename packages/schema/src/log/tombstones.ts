import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BacktrailEvent } from "../events/envelope.js";
import { contentId, randomId } from "../ids.js";
import { dataDirectory, type Env } from "./directories.js";
import { isMissing } from "./files.js";
import { FORGOTTEN, TextMatcher } from "./forgotten-text.js";
import { foldedPrintsOf } from "./text-forms.js";
import { printOf, randomSalt } from "./text-prints.js";
import { parseTombstone, type Tombstone, versionFor } from "./tombstone-format.js";

/** How far two clocks may disagree without a `forget` on one machine taking later work from another. */
const CLOCK_MARGIN_MS = 26 * 3_600_000;
/** A client's list of prompts stamps each one a moment before the transcript does. */
const PROMPT_LEAD_MS = 60_000;

/** Says which turns of a session one tombstone forgets. Times are epoch milliseconds. */
export interface Cutoff {
  tombstone: Tombstone;
  /** Everything earlier is forgotten. */
  until: number;
  /** The times of the first and last message that the forgetting machine held, if it recorded them. */
  span?: [from: number, to: number];
}

/** A session or an event. Times are epoch milliseconds. */
interface Item {
  sessionId?: string;
  project?: string;
  projectId?: string;
  startedAt?: number | null;
  lastAt?: number | null;
}

/** What has been forgotten, and the checks that keep it out. They cost nothing when nothing has been. */
export class Tombstones {
  /** Stands where something was forgotten. */
  static readonly MASK = FORGOTTEN;
  /** The records that these checks follow. */
  readonly list: readonly Tombstone[];
  /** When each was forgotten. */
  readonly #wholeSessions = new Map<string, number>();
  readonly #cutoffs = new Map<string, Cutoff[]>();
  readonly #events: Set<string>;
  readonly #texts: TextMatcher | null;
  readonly #rules: Cutoff[];

  /** @param onCopy - Hears each copy of a forgotten text that the checks meet, as it is written. */
  constructor(list: readonly Tombstone[], onCopy?: (copy: string) => void) {
    this.list = list;
    this.#events = new Set(list.flatMap(({ events }) => events ?? []));
    const exact = list.flatMap(({ text }) => text ?? []);
    const folded = list.flatMap(({ texts }) => texts ?? []);
    this.#texts = exact.length + folded.length > 0 ? new TextMatcher(exact, folded, onCopy) : null;
    this.#rules = list.filter(isRule).map(cutoffOf);
    for (const tombstone of list) {
      const cutoff = cutoffOf(tombstone);
      const add = (id: string, span?: Cutoff["span"]) =>
        this.#cutoffs.set(id, [...(this.#cutoffs.get(id) ?? []), { ...cutoff, span }]);
      for (const [id, span] of Object.entries(tombstone.spans ?? {})) add(id, span);
      // Version 1 lists under `sessions` what a project or a period held, too.
      const isWhole = tombstone.tombstone_version > 1 || !isRule(tombstone);
      for (const id of tombstone.sessions ?? []) {
        if (isWhole) this.#wholeSessions.set(id, Date.parse(tombstone.timestamp));
        else add(id);
      }
    }
  }

  /**
   * Reads those of every machine.
   *
   * @throws `BacktrailError` `newer_format` or `damaged_file`, since going on would let forgotten things back in.
   */
  static read(env: Env): Tombstones {
    const events = join(dataDirectory(env), "events");
    const files = (unlessMissing(() => readdirSync(events)) ?? [])
      .sort()
      .map((machine) => join(events, machine, "tombstones.jsonl"));
    return new Tombstones(
      files.flatMap((file) => Tombstones.parse(unlessMissing(() => readFileSync(file, "utf8")) ?? "", file)),
    );
  }

  /** The records in the text of one file. It throws as `read` does. */
  static parse(text: string, file: string): Tombstone[] {
    return text
      .split("\n")
      .flatMap((line, index) => (line.trim() ? parseTombstone(line, file, index + 1) : []));
  }

  /** Makes a record, and stores nothing. It holds neither the text nor the projects' names. */
  static create(
    what: Pick<Tombstone, "sessions" | "spans" | "projects" | "before" | "kept" | "until"> & {
      text?: string;
      texts?: readonly string[];
    },
  ): Tombstone {
    const id = `evt-${randomId()}`;
    const now = Date.now();
    const latest = Math.min(now - CLOCK_MARGIN_MS, what.before ? Date.parse(what.before) : Infinity);
    const fields = {
      sessions: what.sessions,
      spans: what.spans,
      projects: what.projects?.map((name) => projectHash(id, name)),
      before: what.before,
      kept: what.kept,
      until: what.until ?? (isRule(what) ? new Date(latest).toISOString() : undefined),
      text: what.text === undefined ? undefined : printOf(Buffer.from(what.text), randomSalt()),
      texts: what.texts && foldedPrintsOf(what.texts),
    };
    const timestamp = new Date(now).toISOString();
    return { event_id: id, type: "tombstone", timestamp, tombstone_version: versionFor(fields), ...fields };
  }

  /** The checks as they would be if all clocks agreed. They serve for what can be made again, and for warnings. */
  static withoutMargin(list: readonly Tombstone[]): Tombstones {
    return new Tombstones(list.map((each) => (isRule(each) ? { ...each, until: undefined } : each)));
  }

  /** The ids of the sessions of which all, or all up to some turn, is forgotten. */
  get sessionIds(): string[] {
    return [...new Set([...this.#wholeSessions.keys(), ...this.#cutoffs.keys()])];
  }

  /** Whether an id is among `sessionIds`. */
  names(sessionId: string): boolean {
    return this.#wholeSessions.has(sessionId) || this.#cutoffs.has(sessionId);
  }

  /** When a session was forgotten with all that is added to it. Infinity for any other session. */
  forgottenAt(sessionId: string): number {
    return this.#wholeSessions.get(sessionId) ?? Infinity;
  }

  /** What limits a session to its later turns: the tombstones that name it, and those of its project. */
  cutoffsOf({ sessionId, ...project }: Pick<Item, "sessionId" | "project" | "projectId">): Cutoff[] {
    const own = this.#cutoffs.get(sessionId ?? "") ?? [];
    const others = this.#rules.filter(
      ({ tombstone }) => isOfProject(tombstone, project) && !own.some((each) => each.tombstone === tombstone),
    );
    return [...own, ...others];
  }

  /** The forgotten projects and periods that reach an item: it began in such a project, or ended in such a period. */
  rulesFor(item: Item): Cutoff[] {
    return this.#rules.filter(({ tombstone, until }) =>
      tombstone.before
        ? (item.lastAt ?? Infinity) < until && !tombstone.kept?.includes(item.sessionId ?? "")
        : (item.startedAt ?? 0) < until && isOfProject(tombstone, item),
    );
  }

  /** Whether any text has been forgotten. */
  get hasTexts(): boolean {
    return this.#texts !== null;
  }

  /** Whether an item belongs to a session that is forgotten whole, or to a forgotten project or period. */
  covers(item: Item): boolean {
    return this.#wholeSessions.has(item.sessionId ?? "") || this.rulesFor(item).length > 0;
  }

  /** Whether an event is forgotten whole. One that is not may still need `maskJson`. */
  coversEvent(event: BacktrailEvent): boolean {
    if (this.list.length === 0) return false;
    const time = event.timestamp === undefined ? undefined : Date.parse(event.timestamp);
    if (this.#events.has(event.event_id) || this.#wholeSessions.has(event.session_id ?? "")) return true;
    if (this.#cutoffs.get(event.session_id ?? "")?.some((cutoff) => isBeforeCutoff(event, time ?? 0, cutoff)))
      return true;
    // Audit events and a session's marks still apply however old they are, so forgetting a period keeps them.
    const isLasting = /^(?:audit_|session_(?:tag|archive)$)/.test(event.type);
    return this.covers({
      project: event.project,
      projectId: event.project_id,
      startedAt: time,
      lastAt: isLasting ? undefined : time,
    });
  }

  /** Whether these bytes hold a forgotten text, in any of its forms. */
  holdsText(bytes: Buffer): boolean {
    return this.#texts !== null && this.#texts.find(bytes).length > 0;
  }

  /** Masks forgotten texts in plain text or bytes. It returns its argument when there are none. */
  mask<Content extends string | Buffer>(content: Content): Content {
    return this.#masked(content, false);
  }

  /** The same for JSON, which stays valid. */
  maskJson<Content extends string | Buffer>(content: Content): Content {
    return this.#masked(content, true);
  }

  #masked<Content extends string | Buffer>(content: Content, isJson: boolean): Content {
    if (!this.#texts) return content;
    const bytes = typeof content === "string" ? Buffer.from(content) : (content as Buffer);
    const masked = this.#texts.mask(bytes, isJson);
    if (masked === bytes) return content;
    return (typeof content === "string" ? masked.toString() : masked) as Content;
  }
}

function isRule({ projects, before }: Pick<Tombstone, "projects" | "before">): boolean {
  return Boolean(projects || before);
}

function cutoffOf(tombstone: Tombstone): Cutoff {
  return { tombstone, until: Date.parse(tombstone.until ?? tombstone.before ?? tombstone.timestamp) };
}

function isBeforeCutoff({ type }: BacktrailEvent, time: number, { tombstone, until, span }: Cutoff): boolean {
  // Version 1 does not list the events that it removed.
  if (!span) return time < Date.parse(tombstone.timestamp);
  // A prompt can be imported long after its turn was forgotten.
  return time < until || (type === "prompt" && time >= span[0] - PROMPT_LEAD_MS && time <= span[1]);
}

/** Whether each name is among a tombstone's projects. Every session and event asks, and most share their names. */
const knownNames = new WeakMap<Tombstone, Map<string, boolean>>();

function isOfProject(tombstone: Tombstone, { project, projectId }: Item): boolean {
  const { event_id: id, projects } = tombstone;
  const known = knownNames.get(tombstone) ?? new Map<string, boolean>();
  knownNames.set(tombstone, known);
  return [project, projectId].some((name) => {
    if (!name || !projects) return false;
    if (!known.has(name)) known.set(name, projects.includes(projectHash(id, name)));
    return known.get(name);
  });
}

function projectHash(salt: string, name: string): string {
  return contentId(`${salt} ${name.toLowerCase()}`);
}

function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
