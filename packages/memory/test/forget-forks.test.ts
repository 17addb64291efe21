import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { claudeAdapter, codexAdapter, copilotAdapter, parseLine, recordRulesOf } from "@backtrail/adapters";
import { filesWith, MASK } from "@backtrail/testing/data-folder";
import { CORPORA, filesIn, fixtures, temporaryHome } from "@backtrail/testing/home";
import { startOpenCode } from "@backtrail/testing/opencode-home";
import { promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const SECRET = "plumquartz";
const samples = fileURLToPath(new URL("../../../../shared/corpus/public", import.meta.url));

test.each(Object.keys(CORPORA))(
  "forks in the %s corpus outlive their parents, and keep their turns' numbers",
  async (corpus) => {
    const home = temporaryHome().copyCorpus(corpus);
    const memory = await home.refreshed();
    const sessions = await memory.sessions({ limit: Infinity });
    const parentOf = (id) => sessions.find(({ sessionId }) => sessionId === id)?.parentSessionId;
    const forks = sessions.filter(({ parentSessionId }) => parentSessionId).map(({ sessionId }) => sessionId);
    const roots = [...new Set(forks.map(parentOf))].filter((id) => !parentOf(id));
    const turnsOf = async (ids) =>
      Promise.all(ids.map(async (id) => (await memory.context(id, { full: true })).turns));
    const before = await turnsOf(forks);
    const prompts = (await turnsOf(roots)).flat().flatMap(({ userMessage }) => userMessage ?? []);
    const others = (
      await turnsOf(sessions.map(({ sessionId }) => sessionId).filter((id) => !roots.includes(id)))
    ).flat();
    const theirsAlone = prompts.filter(
      (prompt) =>
        prompt.length > 20 &&
        !others.some((turn) => !turn.inherited && JSON.stringify(turn).includes(prompt)),
    );
    expect(theirsAlone.length).toBeGreaterThan(0);

    expect((await memory.forget({ session: roots })).remaining).toEqual([]);
    const after = await turnsOf(forks);
    const outline = (turns) => turns.map(({ turnIndex, abandoned }) => [turnIndex, abandoned]);
    expect(after.map(outline)).toEqual(before.map(outline));
    before.forEach((turns, fork) => {
      for (const { turnIndex, inherited, userMessage, assistantMessage } of turns)
        if (!inherited) expect(after[fork][turnIndex]).toMatchObject({ userMessage, assistantMessage });
    });
    expect(after.flat().map(({ userMessage }) => userMessage)).toContain(MASK);
    for (const prompt of theirsAlone)
      expect(filesWith(home.data, JSON.stringify(prompt).slice(1, -1)), prompt).toEqual([]);

    // The same must come of the clients' files alone, as it does for a fork that is made later.
    home.remove(".backtrail/archive");
    await memory.indexRebuild();
    expect(await turnsOf(forks)).toEqual(after);
  },
);

test.each(["ses_a", null])(
  "an OpenCode fork whose parent is %s loses its copies, but not an equal prompt of its own",
  async (named) => {
    const home = temporaryHome();
    const client = startOpenCode(home.at(".local/share/opencode"), ["v1", "v2"]);
    const inherited = [SECRET, `About ${SECRET}`, "go on", "Done."];
    for (const [id, parent, texts] of [
      ["ses_a", null, inherited],
      ["ses_b", named, [...inherited, "go on", "walrus"]],
    ]) {
      client.run(
        "INSERT INTO session_v2 VALUES (?, NULL, ?, '/work/shop', '', ?, ?)",
        id,
        parent,
        id === "ses_a" ? 1.77e12 : 1.77e12 + inherited.length,
        1.77e12,
      );
      for (const [at, text] of texts.entries()) {
        const [role, data] =
          at % 2 ? ["assistant", { content: [{ type: "text", text }] }] : ["user", { text }];
        const row = [`${id}${at}`, id, role, at, 1.77e12 + at, 1.77e12 + at, JSON.stringify(data)];
        client.run("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", ...row);
      }
    }
    client.close();
    const memory = await home.refreshed();
    const timesOf = async () => (await memory.context("ses_b")).turns.map(({ timestamp }) => timestamp);
    const times = await timesOf();
    expect(await memory.forget({ session: "ses_a" })).toMatchObject({
      maskedSessions: ["ses_b"],
      remaining: [],
    });
    expect(filesWith(home.data, SECRET)).toEqual([]);
    home.remove(".backtrail/archive");
    await memory.indexRebuild();
    expect([await promptsOf(memory, "ses_b"), await timesOf()]).toEqual([[MASK, MASK, "go on"], times]);
    expect(filesWith(home.data, SECRET)).toEqual([]);
  },
);

test("a later fork brings back nothing, whether or not it names its parent", async () => {
  const grandparent = claude("grandparent").turn("first");
  const parent = grandparent.fork("parent").turn(SECRET).run("ls", SECRET).title(`About ${SECRET}`);
  const home = temporaryHome(grandparent, parent);
  const memory = await home.open();
  await memory.forget({ session: "parent" });
  home.save(parent.fork("named").turn("mine"), parent.fork("unnamed", { isMarked: false }).turn("mine"));
  await memory.refresh();
  for (const fork of ["named", "unnamed"])
    expect(await promptsOf(memory, fork)).toEqual(["first", MASK, "mine"]);
  expect(filesWith(home.data, SECRET)).toEqual([]);
  expect(await sessionsWith(memory, "first")).toEqual(["grandparent"]);
  expect(await sessionsWith(memory, "forgotten")).toEqual([]);
});

test("a fork does not bring in what was added to a session after it was forgotten", async () => {
  const parent = claude("parent").turn("first");
  const home = temporaryHome(parent);
  const memory = await home.open();
  await memory.forget({ session: "parent" });
  await home.save(parent.turn(SECRET), parent.fork("fork").turn("mine")).refreshed();
  expect(await promptsOf(memory, "fork")).toEqual([MASK, MASK, "mine"]);
});

test("a Codex fork loses its copies and its compaction's list of them, but not an equal prompt of its own", async () => {
  const parent = codex("parent").turn(`use ${SECRET}`, "Noted.").turn("go on", "Went on.");
  const stranger = codex("stranger").turn("go on", "Went on.");
  const home = temporaryHome(parent, stranger);
  const memory = await home.open();
  await memory.forget({ session: "parent" });
  const fork = codex("fork", { at: "2026-03-02" }, { forked_from_id: "parent" });
  for (const { type, payload } of parent.records) fork.record(type, payload);
  fork.event("thread_settings_applied", { thread_id: "fork" }).turn("go on", "Mine.");
  fork.record("compacted", {
    message: "Summary",
    replacement_history: [{ content: [{ text: `use ${SECRET}` }] }],
  });
  await home.save(fork).refreshed();
  expect(await promptsOf(memory, "fork")).toEqual([MASK, MASK, "go on", null]);
  expect(await promptsOf(memory, "stranger")).toEqual(["go on"]);
  expect(filesWith(home.data, SECRET)).toEqual([]);
});

describe.each([
  { name: "claude-code", adapter: claudeAdapter },
  { name: "codex", adapter: codexAdapter },
  { name: "copilot", adapter: copilotAdapter },
])("placeholder records of $name", ({ name, adapter }) => {
  const sets = [
    { set: "recorded", folder: join(fixtures, name, "home") },
    { set: "public", folder: join(samples, name) },
  ];
  for (const { set, folder } of sets) {
    test.skipIf(!existsSync(folder))(
      `open the same turns and say nothing, in every ${set} transcript`,
      () => {
        const read = (records) => {
          const parser = adapter.createParser({ sessionId: "s", role: "main", format: "lines" });
          return records.flatMap((record) => parser.push(record));
        };
        const turnsIn = (events) =>
          events.filter(({ type, agentId }) => type === "turn" && agentId === null).length;
        const files = filesIn(folder).filter((file) => file.endsWith(".jsonl"));
        const differing = files.filter((file) => {
          const records = readFileSync(join(folder, file), "utf8")
            .split("\n")
            .map(parseLine)
            .filter((record) => typeof record !== "string");
          const replaced = records.map((record) =>
            record.type === "session_meta" ? record : recordRulesOf(adapter).placeholderFor(record),
          );
          const [before, after] = [read(records), read(replaced)];
          const stored = JSON.stringify(replaced.filter(({ type }) => type !== "session_meta"));
          const said = before.flatMap(({ part }) =>
            part?.text.length > 40 && /\s/.test(part.text) ? part.text : [],
          );
          expect(
            said.filter((text) => stored.includes(JSON.stringify(text).slice(1, -1))),
            file,
          ).toEqual([]);
          for (const record of replaced.filter(({ type }) => type !== "session_meta"))
            expect(recordRulesOf(adapter).placeholderFor(record), file).toEqual(record);
          // A sample of token counts alone has no turn to keep, and one spliced from many versions has no order.
          const isConversation =
            before.some(({ part }) => part) && !records.some(({ timestamp }) => /trimmed/.test(timestamp));
          return isConversation && turnsIn(before) !== turnsIn(after);
        });
        expect(files.length).toBeGreaterThan(0);
        expect(differing).toEqual([]);
      },
    );
  }
});
