import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Memory, openMemory } from "@backtrail/memory";
import * as schemas from "@backtrail/memory/schemas";
import { expect, onTestFinished } from "vitest";
import * as z from "zod";
import { jsonl, type Transcript } from "./transcripts.js";

export const fixtures = fileURLToPath(new URL("../../adapters/test/fixtures", import.meta.url));

const cases = fileURLToPath(new URL("../fixtures", import.meta.url));

/** Each recorded corpus, and the folder in which its client keeps it. */
export const CORPORA = { "claude-code": ".claude", codex: ".codex", copilot: ".copilot" };

const SCHEMAS = {
  refresh: schemas.refreshResultSchema,
  search: schemas.searchResultSchema,
  sessions: z.union([z.array(schemas.sessionInfoSchema), schemas.sessionInfoSchema, z.null()]),
  context: schemas.contextResultSchema,
  index: schemas.indexResultSchema,
  indexStats: schemas.indexStatsSchema,
  indexRebuild: schemas.rebuildResultSchema,
  embed: schemas.embedResultSchema,
  sync: schemas.syncResultSchema,
  backup: schemas.backupResultSchema,
  forget: schemas.forgetResultSchema,
  redact: schemas.redactResultSchema,
  doctor: schemas.doctorResultSchema,
  eval: schemas.evalResultSchema,
};

/** A user's home in a temporary folder. Paths are relative to it. */
export class Home {
  readonly path: string;
  readonly data: string;
  readonly env: Record<string, string>;
  readonly #opened: Memory[] = [];

  constructor(parent = tmpdir()) {
    this.path = realpathSync(mkdtempSync(join(parent, "backtrail-")));
    this.data = join(this.path, ".backtrail");
    this.env = { HOME: this.path, USERPROFILE: this.path };
  }

  at(path: string) {
    return join(this.path, path);
  }

  /** An array is written as JSONL, an object as JSON. */
  write(path: string, content) {
    mkdirSync(dirname(this.at(path)), { recursive: true });
    writeFileSync(this.at(path), serialize(content));
    return this;
  }

  append(path: string, content) {
    appendFileSync(this.at(path), serialize(content));
    return this;
  }

  remove(...paths: string[]) {
    for (const path of paths) rmSync(this.at(path), { recursive: true, force: true });
    return this;
  }

  /** Writes transcripts as they stand. Saving one again after more steps is what a client's append looks like. */
  save(...transcripts: Transcript[]) {
    for (const { path, records } of transcripts) this.write(path, records);
    return this;
  }

  configure(config) {
    return this.write(".backtrail/config.json", config);
  }

  copyCorpus(...names: string[]) {
    for (const name of names)
      cpSync(join(fixtures, name, "home"), this.at(CORPORA[name]), { recursive: true });
    return this;
  }

  /** Lays out a small home from `packages/testing/fixtures`, where a folder `dot-x` stands for `.x`. */
  copyCase(name: string) {
    for (const path of filesIn(join(cases, name)))
      this.write(path.replace(/(^|[\\/])dot-/g, "$1."), readFileSync(join(cases, name, path)));
    return this;
  }

  /** Every value that this memory returns is checked against its schema. */
  async open({ env = {}, ...options } = {}): Promise<Memory> {
    const memory = await openMemory({ env: { ...this.env, ...env }, ...options });
    this.#opened.push(memory);
    const checked = Object.entries(SCHEMAS).map(([method, schema]) => [
      method,
      async (...values) => {
        const result = await memory[method](...values);
        expect(schema.safeParse(result).error?.issues).toBeUndefined();
        return result;
      },
    ]);
    return { ...memory, ...Object.fromEntries(checked) };
  }

  async refreshed(options = {}) {
    const memory = await this.open(options);
    await memory.refresh();
    return memory;
  }

  /** A memory of the same transcripts that starts from an empty data folder. */
  afresh() {
    return this.refreshed({ env: { BACKTRAIL_HOME: mkdtempSync(this.at("data-")) } });
  }

  async dispose() {
    for (const memory of this.#opened) await memory.close();
    rmSync(this.path, { recursive: true, force: true });
  }
}

/** A home that lasts as long as the running test. One that several tests share is a `new Home()`, disposed by hand. */
export function temporaryHome(...transcripts: Transcript[]) {
  const home = new Home();
  onTestFinished(() => home.dispose());
  return home.save(...transcripts);
}

/** An up-to-date memory of just these transcripts. */
export const memoryOf = (...transcripts: Transcript[]) => temporaryHome(...transcripts).refreshed();

/** An up-to-date memory of one of the small homes in `packages/testing/fixtures`. */
export const memoryOfCase = (name: string) => temporaryHome().copyCase(name).refreshed();

/** Refreshes until nothing is new. A folder that changed a moment ago is looked at again, so once may not be enough. */
export const untilFresh = (memory: Memory) =>
  expect.poll(async () => (await memory.refresh()).status, { timeout: 60_000 }).toBe("fresh");

/** The paths of all files below a folder, in alphabetical order. */
export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();

function serialize(content) {
  if (typeof content === "string" || Buffer.isBuffer(content)) return content;
  return Array.isArray(content) ? jsonl(content) : JSON.stringify(content);
}
