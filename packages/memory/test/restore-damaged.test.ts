import { readFileSync } from "node:fs";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { githubToken } from "@backtrail/testing/secrets";
import { claude, codex, copilot, jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const LATER = { at: "2026-03-02T10:00:00Z" };

/** The prompts that a client would go on from, as a memory that knows only the clients' files reads them. */
async function livePrompts(home) {
  const { turns } = await (await home.afresh()).context("one");
  return turns.filter(({ abandoned }) => !abandoned).map(({ userMessage }) => userMessage);
}

/** The same session as a client writes it when its file is gone, with ids of its own. */
function begunAnew(start) {
  const text = jsonl(start("one", LATER).turn("Third").records);
  return text.replaceAll(/"(uuid|event|msg)-one-/g, '"$1-anew-');
}

describe.each(PROVIDERS)("$provider", ({ start }) => {
  const DAMAGE = [
    { name: "emptied", spoil: () => "" },
    { name: "zero-filled", spoil: (text) => "\0".repeat(text.length) },
    {
      name: "zero-filled at its end",
      spoil: (text) => text.slice(0, text.indexOf("Lost")).padEnd(text.length, "\0"),
    },
    { name: "cut in mid-line", spoil: (text) => text.slice(0, text.indexOf("Lost")) },
    { name: "cut to its first line", spoil: (text) => text.slice(0, text.indexOf("\n") + 1) },
    { name: "begun anew", spoil: () => begunAnew(start), added: ["Third"] },
  ];

  test.each(DAMAGE.flatMap((each) => [true, false].map((isDeleted) => ({ ...each, isDeleted }))))(
    "restores a transcript that was $name (then deleted: $isDeleted)",
    async ({ spoil, added = [], isDeleted }) => {
      const session = start("one").turn("First").turn("Second", "Lost reply");
      const home = temporaryHome(session);
      const memory = await home.refreshed();
      const spoiled = spoil(jsonl(session.records));
      home.write(session.path, spoiled);
      await memory.refresh();
      if (isDeleted) home.remove(session.path);
      expect(await memory.resume("one")).toMatchObject({
        sourceExists: false,
        warnings: expect.arrayContaining([expect.stringContaining("backtrail restore one")]),
      });

      const { files, sourceExists } = await memory.restore("one");
      expect([sourceExists, readFileSync(files[0].path, "utf8").startsWith(jsonl(session.records))]).toEqual([
        true,
        true,
      ]);
      expect(await livePrompts(home)).toEqual(["First", "Second", ...added]);
      const aside = filesIn(home.path).filter((name) => name.includes("before-restore"));
      const isWorthKeeping = !isDeleted && spoiled.includes("{");
      expect(aside.map((name) => readFileSync(home.at(name), "utf8"))).toEqual(
        isWorthKeeping ? [spoiled] : [],
      );

      await memory.refresh();
      expect((await memory.restore("one")).files).toMatchObject([{ status: "kept" }]);
      expect((await memory.resume("one")).sourceExists).toBe(true);
    },
  );

  test.each(DAMAGE.slice(0, 2))("a transcript that was $name has no abandoned turn", async ({ spoil }) => {
    const session = start("one").turn("Feed the wombat").turn("Second");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    home.write(session.path, spoil(jsonl(session.records)));
    await memory.refresh();
    expect((await memory.context("one")).turns).toMatchObject([{ abandoned: false }, { abandoned: false }]);
    expect((await memory.search("wombat")).results[0].hits).toMatchObject([{ abandoned: false }]);
  });
});

test("records that were never archived come along, unmasked", async () => {
  const session = claude("one").turn("First");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  const prompt = `Use ${githubToken}`;
  home.write(session.path, begunAnew(claude).replace("Third", prompt));
  const text = readFileSync((await memory.restore("one")).files[0].path, "utf8");
  expect(
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    ...session.records,
    { parentUuid: session.head, message: { content: prompt } },
    { type: "assistant" },
  ]);
});

test("a Codex thread that was begun anew has one header and no gap in its numbers", async () => {
  const numbered = ({ records }) => records.map((record, ordinal) => ({ ...record, ordinal }));
  const session = codex("one").turn("First");
  const home = temporaryHome().write(session.path, numbered(session));
  const memory = await home.refreshed();
  home.write(session.path, numbered(codex("one", LATER).turn("Third")));
  const text = readFileSync((await memory.restore("one")).files[0].path, "utf8");
  const records = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.filter(({ type }) => type === "session_meta")).toHaveLength(1);
  expect(records.map(({ ordinal }) => ordinal)).toEqual(records.map((_, at) => at));
});

test("Copilot's rewind stands, also when the file is emptied after it", async () => {
  const session = copilot("one").turn("First");
  const rewound = [...session.records];
  const home = temporaryHome(session.turn("Undone"));
  const memory = await home.refreshed();
  home.write(session.path, rewound);
  await memory.refresh();
  expect((await memory.resume("one")).sourceExists).toBe(true);
  home.write(session.path, "");
  await memory.refresh();
  await memory.restore("one");
  expect(readFileSync(home.at(session.path), "utf8")).toBe(jsonl(rewound));
});

test("an emptied side file comes back", async () => {
  const session = claude("one").turn("First");
  const side = `${session.folder}/tool-results/big.txt`;
  const home = temporaryHome(session).write(side, "All of the output");
  const memory = await home.refreshed();
  home.write(side, "");
  await memory.refresh();
  await memory.restore("one");
  expect(readFileSync(home.at(side), "utf8")).toBe("All of the output");
});

test("a file that is no transcript is kept, and not offered for resuming", async () => {
  const session = claude("one").turn("First");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.write(session.path, "# My notes\n");
  for (const result of [await memory.resume("one"), await memory.restore("one")])
    expect(result).toMatchObject({
      sourceExists: false,
      warnings: expect.arrayContaining([expect.stringContaining("move it away")]),
    });
  expect(readFileSync(home.at(session.path), "utf8")).toBe("# My notes\n");
});
