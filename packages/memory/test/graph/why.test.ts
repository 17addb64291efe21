import { execFileSync } from "node:child_process";
import { commit, edit, graphMemory, read } from "@backtrail/testing/graph";
import { Home } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Memory } from "../../src/index.js";

const home = new Home();
const cwd = home.at("shop");
const shas: Record<string, string> = {};
let memory: Memory;

function git(day: number, ...args: string[]) {
  const date = `2026-03-0${day}T10:30:00Z`;
  const env = { PATH: process.env.PATH, HOME: home.path, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
  const run = (...words) =>
    execFileSync("git", [...identity, ...words], { cwd, env, encoding: "utf8" }).trim();
  run(...args);
  return args[0] === "init" || args[0] === "add" ? "" : run("rev-parse", "HEAD");
}

function save(day: number, path: string, text: string, subject: string) {
  home.write(`shop/${path}`, text);
  git(day, "add", ".");
  return git(day, "commit", "-m", subject);
}

const session = (id: string, day: number) => claude(id, { cwd, at: `2026-03-0${day}T10:00:00Z` });
const TAX = [
  "const VAT_RATE_OF_BOOKS = 0.07;",
  "const VAT_RATE_OF_FOOD = 0.07;",
  "const VAT_RATE_OF_TOYS = 0.19;",
  "const VAT_RATE_OF_WINE = 0.19;",
  "let n = 1;",
].join("\n");

beforeAll(async () => {
  home.write("shop/README.md", "Shop\n").write("shop/retry.js", "const limit = 3;\n");
  git(1, "init", "-b", "main");
  shas.first = save(1, "tax.js", "// Taxes\n", "Start");

  shas.raised = save(2, "retry.js", "const limit = 8;\n", "Raise the limit");
  const raised = session("raised-session", 2).turn("Renewals fail at night", "I suggest a limit of 8.");
  edit(raised.prompt("ok do it"), "retry.js", "const limit = 3;", "const limit = 8;").reply("Raised.");
  commit(raised.prompt("commit"), shas.raised, "Raise the limit").reply("Committed.");
  shas.revert = git(3, "revert", "--no-edit", "HEAD");

  const taxed = session("taxed-session", 4).prompt("Add the tax rates");
  const agent = edit(
    taxed.agent("helper").prompt("Write tax.js"),
    "tax.js",
    "// Taxes",
    `// Taxes\n${TAX}`,
  ).reply("Written.");
  shas.byHand = save(4, "tax.js", `// Taxes\n${TAX}\n`, "Add taxes");
  const pending = edit(
    session("pending-session", 5).prompt("Round the tax"),
    "tax.js",
    "let n = 1;",
    "let n = 1;\nround(n);",
  ).reply("Rounded.");
  home.write("shop/tax.js", `// Taxes\n${TAX}\nround(n);\n`);

  const looked = read(session("looked-session", 6).prompt("What is the limit?"), "retry.js").reply(
    "It is 3.",
  );
  looked.prompt("Is retry.js tested?").run("npm test", "ok").reply("Yes.");
  const blog = edit(claude("blog-session", { cwd: "/work/blog" }).prompt("Write it"), "README.md", "a", "b");
  memory = await graphMemory(home.save(raised, taxed.reply("Done."), agent, pending, looked, blog), {
    env: { PATH: process.env.PATH },
  });
});
afterAll(() => home.dispose());

const why = (target: string, options = {}) => memory.why(target, { cwd, ...options });
const places = ({ entries }) =>
  entries.map(({ relation, observation }) => `${relation} ${observation.ref.replace(/^.*\/\/|#.*/g, "")}`);

test("an edit ranks ahead of later reads and mentions", async () => {
  expect(places(await why("retry.js"))).toEqual([
    "edit raised-session/turn/1",
    "read looked-session/turn/0",
    "mention looked-session/turn/1",
  ]);
});

test("gives the request behind an 'ok', the chain, the commit, and the revert that undid it", async () => {
  const [entry] = (await why("retry.js")).entries;
  expect(entry).toMatchObject({
    observation: { prompt: "ok do it" },
    request: { prompt: "Renewals fail at night" },
    commits: [{ sha: shas.raised.slice(0, 7) }],
    outcome: { status: "reverted", by: { sha: shas.revert } },
    before: [{ observation: { narrative: "I suggest a limit of 8." }, edge: { type: "led_to" } }],
  });
  expect(entry.after.map(({ edge }) => edge.type)).toEqual(["led_to"]);
});

test("a commit, by any name, leads to its edits first and then to the turn that made it", async () => {
  for (const name of [shas.raised, shas.raised.slice(0, 7).toUpperCase(), "HEAD~2"]) {
    const found = await why(name);
    expect(found).toMatchObject({ kind: "commit", commit: { subject: "Raise the limit" } });
    expect(places(found)).toEqual(["edit raised-session/turn/1", "commit raised-session/turn/2"]);
  }
});

test("a commit made by hand leads to the edits that it holds, and a sub-agent's to the user's request", async () => {
  const found = await why(shas.byHand);
  expect(places(found)).toEqual(["edit taxed-session/agent/helper/turn/0"]);
  expect(found.entries[0].request.prompt).toBe("Add the tax rates");
  expect(places(await why(shas.first))).toEqual([]);
});

test.each([
  { name: "a committed line", target: "tax.js:2", want: "taxed-session/agent/helper/turn/0" },
  { name: "a short line of a long edit", target: "tax.js:6:4", want: "taxed-session/agent/helper/turn/0" },
  { name: "a line that is not committed", target: "tax.js#L7", want: "pending-session/turn/0" },
])("$name leads to the one turn that wrote it", async ({ target, want }) => {
  const found = await why(target);
  expect(found).toMatchObject({ kind: "line", notice: null });
  expect(places(found)).toEqual([`edit ${want}`]);
});

test("says so when no session wrote the line", async () => {
  expect(await why("tax.js:1")).toMatchObject({
    commit: { sha: shas.first },
    notice: expect.stringContaining("whole file"),
  });
  await expect(why("tax.js:99")).rejects.toThrow("Its lines go from 1 to 7");
});

test("a file that is here is not taken for another project's", async () => {
  expect(places(await why("README.md"))).toEqual([]);
  expect(places(await why("README.md", { cwd: home.path }))).toEqual(["edit blog-session/turn/0"]);
});

test("takes a ref to a turn, and a session", async () => {
  expect(places(await why("backtrail://raised-session/turn/0/userMessage"))).toEqual([
    "named raised-session/turn/0",
  ]);
  expect(places(await why("raised-se"))).toEqual(["edit raised-session/turn/1"]);
  expect(await why("0123456789abcdef")).toMatchObject({
    entries: [],
    notice: expect.stringContaining("such a commit"),
  });
});
