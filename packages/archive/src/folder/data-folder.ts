import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { SessionKey } from "@backtrail/schema";
import { BacktrailError } from "@backtrail/schema";
import { type Config, type Env, loadConfig } from "@backtrail/schema/log";
import type { TurnPosition } from "../forget/traces.js";
import type { Task } from "../task.js";
import type { Formats } from "./transcript-format.js";

/** Where a data folder lies, and the settings that bear on what it stores. */
export interface FolderSettings {
  /** Its `BACKTRAIL_HOME`, or its home, names the folder. */
  env: Env;
  config: Pick<Config, "exclude" | "archive" | "redaction">;
  paths: Record<"data" | "archive" | "state" | "config", string>;
}

/** A session that this machine holds. Times are epoch milliseconds. */
export interface HeldSession extends SessionKey {
  project: string;
  projectId: string;
  title(): string;
  parentSessionId: string | null;
  startedAt: number | null;
  lastAt: number | null;
  turnPositions(): TurnPosition[];
  /** Whether every turn of it is its parent's. Absent when that is not known. */
  isOnlyCopy?(): boolean;
}

/** What is to be taken out of texts that were made from history. */
export interface Removal {
  sessionIds: readonly string[];
  eventIds: ReadonlySet<string>;
  /** For each forgotten session, the first of its turns that stays. */
  firstKeptTurns: ReadonlyMap<string, number>;
  mask(text: string): string;
}

/** Stored history that is about to change or go. */
export interface Outdated {
  sessions: readonly SessionKey[];
  /** Logged events. An empty id stands for a change to the logs that cannot be told by ids. */
  eventIds: readonly string[];
}

/** The program that writes a data folder, and keeps what it makes from history, such as an index, in step with it. */
export interface FolderOwner {
  /** Runs `work` as the folder's only writer. */
  exclusively<Result>(signal: AbortSignal | undefined, work: () => Result | Promise<Result>): Promise<Result>;
  /**
   * Takes in new history and catches up with changed files. It is never called within `exclusively`. Returns warnings.
   *
   * @param isThorough - Also look at the archive files that `expect` and `discard` have not named.
   */
  refresh(task: Task, isThorough?: boolean): Promise<readonly string[]>;
  /** The sessions that it can describe without reading the archive. */
  sessions(): HeldSession[];
  /**
   * Makes the test for sessions that certainly hold no copy of these. A copy names its original, shares a prompt with
   * it, or starts at one of its times.
   *
   * @param spans - The first and last time of each original, in epoch milliseconds.
   */
  unrelatedTo(
    sessionIds: readonly string[],
    spans: readonly (readonly [number, number])[],
  ): (session: SessionKey) => boolean;
  /** Notes that these sessions' files may grow or gain a copy. Default: any session's. */
  expect(sessions?: readonly SessionKey[]): Promise<void>;
  /** Drops all that it has made from this, of which no byte may outlast the next refresh. Default: from anything. */
  discard(outdated?: Outdated): Promise<void>;
  /** Keeps its place in a log that `replace` rewrites, which is given that offset and returns where it lies afterwards. */
  followLog(path: string, replace: (offset: number) => Promise<number>): Promise<void>;
  /** Cleans files that cannot be made again. Returns those that change, by their path in the data folder. */
  clean(removal: Removal, isDryRun: boolean): Promise<string[]>;
  /** Drops what it keeps for the sessions and events that `readForgetting` lists. Returns warnings. */
  dropStale(): Promise<string[]>;
}

/** A data folder, as every operation of this package takes it. */
export interface DataFolder extends FolderSettings {
  formats: Formats;
  owner: FolderOwner;
}

/**
 * Opens a folder of your own, which need not exist yet. Only one program at a time may change it. A folder that
 * Backtrail indexes can be read and verified; all else goes through `@backtrail/memory`, which keeps the index true.
 *
 * @param formats - Without a client's format, `forget` cannot find the copies of a session in its forks.
 */
export async function openDataFolder(path: string, formats: Formats = () => undefined): Promise<DataFolder> {
  const data = resolve(path);
  const env = { BACKTRAIL_HOME: data };
  const owner: FolderOwner = {
    async exclusively(_signal, work) {
      if (!["index", "wiki", "state/writer.lock"].some((name) => existsSync(join(data, name)))) return work();
      throw new BacktrailError(
        "invalid_argument",
        `Backtrail keeps an index or a wiki in ${data}. Use the \`backtrail\` command or @backtrail/memory on it.`,
      );
    },
    refresh: async () => [],
    sessions: () => [],
    unrelatedTo: () => () => false,
    expect: async () => {},
    discard: async () => {},
    followLog: async (_path, replace) => void (await replace(0)),
    clean: async () => [],
    dropStale: async () => [],
  };
  const paths = {
    data,
    archive: join(data, "archive"),
    state: join(data, "state"),
    config: join(data, "config.json"),
  };
  return { env, config: await loadConfig(env), paths, formats, owner };
}

/** The time before which the age limit removes sessions, in epoch milliseconds. */
export function expiredBefore({ config }: FolderSettings): number {
  return config.archive.maxAgeDays === null ? -Infinity : Date.now() - config.archive.maxAgeDays * 86_400_000;
}
