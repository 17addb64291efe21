import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { commit, edit, graphMemory } from "@backtrail/testing/graph";
import { Home } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { whyText } from "../../src/features/graph/text/why.js";
import type { Memory } from "../../src/index.js";

const home = new Home();
const cwd = home.at("shop");
const ADDRESS = "https://github.com/acme/shop/pull/12";
const shas: Record<string, string> = {};
let memory: Memory;

function git(day: number, ...args: string[]) {
  const date = `2026-03-0${day}T10:30:00Z`;
  const env = { PATH: process.env.PATH, HOME: home.path, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

function save(day: number, path: string, parts: string[], subject: string) {
  home.write(`shop/${path}`, `${parts.join("\n")}\n`);
  git(day, "add", ".");
  git(day, "commit", "-m", subject);
  return git(day, "rev-parse", "HEAD");
}

const session = (id: string, day: number) => claude(id, { cwd, at: `2026-03-0${day}T10:00:00Z` });
const func = (name: string) => `func ${name}() error {\n  audit("${name}")\n  return nil\n}`;
const [CHARGE, REFUND, CANCEL] = ["charge", "refund", "cancel"].map(func);

beforeAll(async () => {
  home.write("shop/README.md", "Shop\n");
  git(1, "init", "-b", "main");
  git(1, "remote", "add", "origin", "https://github.com/acme/shop.git");
  save(1, "pay.go", ["package pay"], "Start");

  const charged = session("charged-session", 2).prompt("Cards must be charged at checkout");
  edit(charged, "pay.go", "", CHARGE);
  edit(charged, "fees.go", "", "const cardFee = 30\nconst bankFee = 10\nconst wireFee = 90");
  commit(charged, "abc1234", "Charge cards").reply(
    "We decided to write every card charge to the audit log, because banks ask for it.",
  );
  charged.prompt("make a pr").run('gh pr create --title "Charge cards"', ADDRESS).reply("Opened.");
  home.write("shop/fees.go", "const cardFee = 30\nconst bankFee = 10\nconst wireFee = 90\n");
  shas.squash = save(2, "pay.go", ["package pay", CHARGE], "Take payments (#12)");

  const refunded = edit(
    session("refunded-session", 3).prompt("Allow refunds of orders"),
    "pay.go",
    "",
    REFUND,
  );
  const renamed = CHARGE.replace('audit("charge")', 'audit("card")');
  save(3, "pay.go", ["package pay", renamed], "Name the audit");
  save(3, "pay.go", ["package pay", renamed, REFUND], "Refunds");
  shas.byHand = save(4, "pay.go", ["package pay", renamed, REFUND, CANCEL], "Cancel by hand");
  git(5, "mv", "fees.go", "prices.go");
  git(5, "commit", "-m", "Rename");
  git(5, "clone", "--depth=1", pathToFileURL(cwd).href, home.at("shallow"));
  git(5, "-C", home.at("shallow"), "remote", "set-url", "origin", "https://github.com/acme/shop.git");
  home.write(".gitconfig", "[blame]\n  ignoreRevsFile = .git-blame-ignore-revs\n");

  const asked = session("asked-session", 6).prompt("Move the coupon banner below checkout").run("ls", "ok");
  shas.asked = save(6, "banner.css", ["a { order: 2 }"], "feat: move coupon banner below checkout");
  const taxed = edit(
    session("taxed-session", 7).prompt("Orders need sales tax"),
    "tax.go",
    "",
    "const salesTaxRate = 19",
  );
  commit(taxed, "def5678", "Add sales tax").prompt("Write down what is left to do");
  const todo = "Round the tax of each item\nShow the tax on receipts\nExempt charities from tax";
  commit(edit(taxed, "todo.txt", "", todo), "fed8765", "List open work");
  home.write("shop/todo.txt", `${todo}\n`);
  shas.taxed = save(7, "tax.go", ["const salesTaxRate = 19"], "Add sales tax (#13)");
  const blog = edit(claude("blog-session", { cwd: "/work/blog" }).prompt("Write it"), "pay.go", "a", "b");
  memory = await graphMemory(home.save(charged, refunded, asked, taxed, blog), {
    env: { PATH: process.env.PATH },
  });
}, 30_000);
afterAll(() => home.dispose());

const why = (target: string, options = {}) => memory.why(target, { cwd, ...options });
const sessions = ({ entries }) => entries.map(({ observation }) => observation.sessionId);

test("a line that stands is kept, although its edit has changed since", async () => {
  expect((await why(shas.squash)).entries[0].outcome.status).toBe("changed since");
  expect(await why("pay.go:2")).toMatchObject({
    commit: { sha: shas.squash },
    entries: [{ observation: { sessionId: "charged-session" }, outcome: { status: "kept" } }],
  });
});

test("a common line belongs to the edit of its neighbours, and is no evidence itself", async () => {
  expect(sessions(await why("pay.go:8"))).toEqual(["refunded-session"]);
  const byHand = await why("pay.go:12");
  expect(byHand.notice).toContain("No session is known to have written line 12");
  expect(byHand.entries.map(({ outcome }) => outcome)).toEqual([null, null]);
  expect(sessions(await why(shas.byHand))).toEqual([]);
});

test.each(["pay.go:2-9", "pay.go#L2-L9"])("%s gives each turn that wrote a part of it", async (target) => {
  const found = await why(target);
  expect(found.line).toMatchObject({ number: 2, last: 9 });
  expect(sessions(found).sort()).toEqual(["charged-session", "refunded-session"]);
});

test("a range that runs backwards is refused", async () => {
  await expect(why("pay.go:9-2")).rejects.toThrow("runs backwards");
});

test.each(["#12", "12", "PR 12", "acme/shop#12", `${ADDRESS}/files`])(
  "%s is a pull request",
  async (target) => {
    const found = await why(target);
    expect(found).toMatchObject({ kind: "pull_request", commit: { sha: shas.squash } });
    expect(found.entries.map(({ observation, request }) => (request ?? observation).prompt)).toEqual([
      "Cards must be charged at checkout",
      "Cards must be charged at checkout",
    ]);
  },
);

test("a squash merge leads with the turn that it is named after, not the one with the most lines", async () => {
  for (const target of ["#13", shas.taxed])
    expect((await why(target)).entries.map(({ observation }) => observation.prompt)).toEqual([
      "Orders need sales tax",
      "Write down what is left to do",
    ]);
});

test("another repository's pull request of that number is not this one", async () => {
  expect(await why("other/blog#12")).toMatchObject({ commit: null, entries: [] });
});

test("a renamed file keeps its history, and the rename changes no line", async () => {
  for (const target of ["prices.go", "prices.go:2"])
    expect((await why(target)).entries).toMatchObject([
      { observation: { sessionId: "charged-session" }, outcome: { status: "kept" } },
    ]);
});

test("a shallow clone's first commit is not taken for a line's", async () => {
  expect(await why("pay.go:6", { cwd: home.at("shallow") })).toMatchObject({
    commit: null,
    entries: [{ observation: { sessionId: "refunded-session" }, outcome: { commit: null } }],
  });
  expect(sessions(await why("HEAD", { cwd: home.at("shallow") }))).toEqual([]);
});

test("a commit without known edits leads to the prompt that asked for it, as a mention", async () => {
  expect((await why(shas.asked)).entries).toMatchObject([
    { relation: "mention", observation: { sessionId: "asked-session" }, outcome: null },
  ]);
});

test("a name that several projects share is a choice", async () => {
  await expect(why("pay.go", { cwd: home.path })).rejects.toMatchObject({
    code: "ambiguous_file",
    message: expect.stringContaining("pay.go in blog"),
  });
  expect(sessions(await why("pay.go", { cwd: home.path, project: "blog" }))).toEqual(["blog-session"]);
});

test("the text leads with the request, the decision and the outcome", async () => {
  const { body } = whyText(await why("pay.go:2"));
  expect(body.slice(3, 7).map((line) => line.split(":")[0])).toEqual([
    "Asked",
    "Decided",
    "Reason",
    "Outcome",
  ]);
});

test("the text gives no request for a line that no session wrote", async () => {
  const text = whyText(await why("pay.go:12")).body.join("\n");
  expect(text).toContain("Other work on the file:");
  expect(text).not.toMatch(/^(?:Asked|Decided|Said):/m);
});
