import { existsSync } from "node:fs";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { openMemory } from "../src/index.js";
import { OPERATIONS } from "../src/operations/index.js";

const session = () => claude("s1").turn("Feed the wombat", "It is fed.");

test.each(Object.keys(OPERATIONS))("%s refuses an unknown option before it does anything", async (name) => {
  const home = temporaryHome(session());
  const memory = await openMemory({ env: home.env });
  const operands = (OPERATIONS[name].operands ?? []).map(() => "s1");
  await expect(memory[name](...operands, { onProgres() {} })).rejects.toMatchObject({
    code: "invalid_argument",
    option: "onProgres",
    message: `Unknown option for ${name}: onProgres. Did you mean onProgress?`,
  });
  await memory.close();
  expect(existsSync(home.data)).toBe(false);
});

test.each([
  { args: [{ session: "s1", dry_run: true }], says: "dry_run. Did you mean dryRun?" },
  { args: [{ session: "s1", "dry-run": true }], says: "Did you mean dryRun?" },
  { args: [{ session: "s1", preview: true }], says: "It takes onProgress, signal, session," },
  { args: [{ session: "s1", dryRun: "false" }], says: 'dryRun must be true or false, not "false".' },
  { args: [{ session: "s1", dryRun: null }], says: "dryRun must be true or false, not null." },
  { args: [{ session: "s1", confirm: false }], says: "confirm must be a function, not false." },
  { args: [{ session: "s1" }, { dryRun: true }], says: "too many arguments" },
  { args: ["s1", { dryRun: true }], says: 'The options of forget must be an object, not "s1".' },
  { args: [{ session: ["s1", undefined] }], says: "session must be text that is not empty, not undefined." },
  { args: [{ before: true }], says: "before must be a time, not true." },
  { args: [{ text: ["wombat"] }], says: "or the bytes of a file, not a list." },
])("forget refuses $args, and removes nothing", async ({ args, says }) => {
  const memory = await memoryOf(session());
  await expect(memory.forget(...args)).rejects.toThrow(says);
  expect((await memory.search("wombat")).totalHits).toBe(1);
});

test.each([
  { call: (memory) => memory.search("wombat", { projct: "shop" }), says: "Did you mean project?" },
  { call: (memory) => memory.search("wombat", { limit: "3" }), says: "limit must be a whole number" },
  { call: (memory) => memory.importGit({ dryRun: true }), says: "The path must be text" },
  { call: (memory) => memory.events({ follow: true, typ: "git" }).next(), says: "Did you mean type?" },
  { call: () => openMemory({ ephemral: true }), says: "Did you mean ephemeral?" },
  { call: () => openMemory({ ephemeral: "false" }), says: "ephemeral must be true or false" },
])("other calls are refused: $says", async ({ call, says }) => {
  await expect(call(await memoryOf(session()))).rejects.toThrow(says);
});

test("an error names its option as data, and can spell it in another way", async () => {
  const memory = await memoryOf(session());
  const error = await memory.search("wombat", { since: "1d", maxAge: "2d" }).catch((thrown) => thrown);
  expect(error.option).toBe("maxAge");
  expect(error.messageWith((name) => `<${name}>`)).toMatch(/^<maxAge> is another name for <since>/);
});

test("a front end's call refreshes only when asked, and only once it has passed the checks", async () => {
  const home = temporaryHome(session());
  const memory = await openMemory({ env: home.env });
  const call = { operation: "search", operands: ["wombat"] };
  await expect(memory.perform({ ...call, options: { limit: 0 }, refresh: true })).rejects.toThrow("limit");
  expect((await memory.perform(call)).found).toBe(0);
  expect((await memory.perform({ ...call, refresh: true })).found).toBe(1);
  await memory.close();
});
