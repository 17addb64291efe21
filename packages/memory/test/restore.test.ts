import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { RECORDED, wholeContext } from "@backtrail/testing/corpus-sessions";
import { CORPORA, filesIn, fixtures, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { githubToken } from "@backtrail/testing/secrets";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { restoreResultSchema, resumeResultSchema } from "../src/schemas.js";

const isWindows = process.platform === "win32";
const recordsIn = (path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A memory of transcripts that their client has since deleted. */
async function archived(...transcripts) {
  const home = temporaryHome(...transcripts);
  const memory = await home.refreshed();
  home.remove(".claude", ".codex", ".copilot");
  return {
    home,
    memory,
    restore: async (id, options?) => restoreResultSchema.parse(await memory.restore(id, options)),
  };
}

/** A numbered Codex thread, which continues `base` if there is one. */
function numbered(id: string, prompt: string, base?) {
  const history_base = base && {
    thread_id: base.id,
    end_ordinal_exclusive: base.records.at(-1).ordinal + 1,
    end_byte_offset: base.records.reduce(
      (sum, record) => sum + Buffer.byteLength(JSON.stringify(record)) + 1,
      0,
    ),
  };
  const thread = codex(id, {}, { forked_from_id: base?.id, history_base }).turn(prompt);
  for (const [at, record] of thread.records.entries())
    record.ordinal = (history_base?.end_ordinal_exclusive ?? 0) + at;
  return thread;
}

describe.skipIf(isWindows)("resume", () => {
  test.each([
    [claude, "claude --resume one"],
    [codex, "codex resume one"],
    [copilot, "copilot --resume=one"],
  ])("prints the client's command (%#)", async (start, command) => {
    const resumed = resumeResultSchema.parse(await (await memoryOf(start("one").turn("Hi"))).resume("one"));
    expect(resumed).toMatchObject({ command: `cd /work/shop && ${command}`, sourceExists: true });
  });

  test("gives a shell the directory as text", async () => {
    const home = temporaryHome().write("bin/claude", '#!/bin/sh\npwd\necho "$@"\n');
    chmodSync(home.at("bin/claude"), 0o755);
    const cwd = home.at('it\'s $(echo a) `echo b`; echo c & "d"');
    mkdirSync(cwd);
    const { command } = await (await home.save(claude("one", { cwd }).turn("Hi")).refreshed()).resume("one");
    const printed = execFileSync("/bin/sh", ["-c", command], {
      env: { ...home.env, PATH: home.at("bin") },
      cwd: home.path,
    });
    expect(printed.toString()).toBe(`${cwd}\n--resume one\n`);
  });

  test.each(["/a\necho b", "/a\\'; echo b", "-P", "C:\\work"])("leaves out the directory %j", async (cwd) => {
    const memory = await memoryOf(claude("one", { cwd }).turn("Hi"));
    expect(await memory.resume("one")).toMatchObject({ command: "claude --resume one", cwd: null });
  });

  test.each(["--help", "a; echo b"])("refuses the id %j", async (id) => {
    await expect((await memoryOf(codex(id).turn("Hi"))).resume(id)).rejects.toMatchObject({
      code: "not_resumable",
    });
  });

  test("says when the session must be restored first", async () => {
    const { memory } = await archived(claude("one").turn("Hi"));
    const { sourceExists, warnings } = await memory.resume("one");
    expect([sourceExists, warnings[0]]).toEqual([false, expect.stringContaining("backtrail restore one")]);
  });
});

describe("restore", () => {
  test.each(Object.entries(CORPORA))(
    "gives %s its files back byte for byte, and reads them as before",
    async (corpus, folder) => {
      const home = temporaryHome().copyCorpus(corpus);
      const memory = await home.refreshed();
      const ids = RECORDED.filter((each) => each.corpus === corpus).map(({ id }) => id);
      const contexts = () => Promise.all(ids.map((id) => wholeContext(memory, id)));
      const before = await contexts();
      home.remove(folder);
      for (const id of ids) await memory.restore(id);

      const original = join(fixtures, corpus, "home");
      // The fixture of the longest folder has a shorter name than the client gave it, with the same hash.
      const long = `-home-dev${"-a-rather-long-folder-name".repeat(8)}`.slice(0, 200);
      const sourceOf = (path) =>
        path
          .replace(/^archived_sessions/, join("sessions/2026/12/25"))
          .replace(/\.zst$/, "")
          .replace("-home-dev-a-rather-long-folder-name", long);
      const wanted = filesIn(original).filter(
        (path) => !/model-calls|checkpoints|^history|^session_index/.test(path),
      );
      expect(filesIn(home.at(folder))).toEqual(wanted.map(sourceOf).sort());
      for (const path of wanted.filter((each) => !each.endsWith(".zst")))
        expect(
          readFileSync(home.at(join(folder, sourceOf(path)))).equals(readFileSync(join(original, path))),
          path,
        ).toBe(true);
      await memory.refresh();
      expect(await contexts()).toEqual(before);
    },
    60_000,
  );

  test("never overwrites, and adds what is missing", async () => {
    const session = claude("one").turn("Hi");
    const helper = session.agent("helper").turn("Help");
    const { home, memory, restore } = await archived(session, helper);
    home.write(session.path, "changed since\n");
    const { files } = await restore("one");
    expect(files.map(({ path, status }) => [relative(home.path, path), status]).sort()).toEqual([
      [join(session.path), "kept"],
      [join(helper.path), "written"],
    ]);
    expect(readFileSync(home.at(session.path), "utf8")).toBe("changed since\n");
    await memory.refresh();
    expect(await memory.events({ type: "audit_restore" })).toMatchObject([{ paths: [home.at(helper.path)] }]);
  });

  test("brings back the copy that goes furthest, and says when the client's own is behind", async () => {
    const session = claude("one").turn("On the laptop");
    const laptop = temporaryHome(session);
    const desktop = await memoryOf(session.turn("On the desktop"));
    laptop.write(session.path, session.records.slice(0, 2));
    const memory = await laptop.open();
    await memory.importSession((await desktop.export("one", { output: laptop.at("one.json") })).output);
    expect((await memory.restore("one")).warnings[0]).toMatch(/has later turns/);
    laptop.remove(session.path);
    expect(recordsIn((await memory.restore("one")).files[0].path)).toEqual(session.records);
  });

  test("leaves nothing behind when a file cannot be written", async () => {
    const parent = numbered("parent", "Start");
    const fork = numbered("fork", "Branch", parent);
    fork.path = ".codex/sessions/2026/04/01/rollout-2026-04-01T10-00-00-fork.jsonl";
    const { home, restore } = await archived(parent, fork);
    home.write(".codex/sessions/2026/04", "in the way");
    await expect(restore("fork")).rejects.toMatchObject({ code: "write_failed" });
    expect(filesIn(home.at(".codex"))).toEqual([join("sessions/2026/04")]);
  });

  test("moves a session to another directory", async () => {
    const { home, memory, restore } = await archived(claude("one").turn("Open /work/shop/a.js"));
    await expect(restore("one", { cwd: home.at("absent") })).rejects.toThrow(/a directory that exists/);
    const { files, cwd } = await restore("one", { cwd: home.path });
    expect(files[0].path).toContain(home.path.replace(/[^a-z\d]/gi, "-"));
    expect(recordsIn(files[0].path)[0]).toMatchObject({ cwd, message: { content: "Open /work/shop/a.js" } });
    await memory.refresh();
    expect((await memory.resume("one")).cwd).toBe(home.path);
    expect((await restore("one")).files).toEqual([{ ...files[0], status: "kept" }]);
    expect((await memory.context("one")).turns).toHaveLength(1);
  });

  test("drops only the signed thinking that masking altered, and keeps the chain whole", async () => {
    const session = claude("one").prompt(`Use ${githubToken}`);
    for (const thinking of ["Harmless", `It is ${githubToken}`])
      session.block({ type: "thinking", thinking, signature: "c2ln" });
    const { restore } = await archived(session.reply("Done."));
    const { files, masks, droppedThinking } = await restore("one");
    expect({ masks, droppedThinking }).toEqual({ masks: 1, droppedThinking: 1 });
    const [prompt, thought, reply, ...rest] = recordsIn(files[0].path);
    expect([thought.message.content[0].thinking, rest]).toEqual(["Harmless", []]);
    expect([thought.parentUuid, reply.parentUuid]).toEqual([prompt.uuid, thought.uuid]);
  });

  test("takes the signature off Copilot's altered thinking", async () => {
    const data = { content: "Done.", reasoningText: `It is ${githubToken}`, reasoningOpaque: "c2ln" };
    const { restore } = await archived(copilot("one").prompt("Hi").event("assistant.message", data));
    const { files } = await restore("one");
    expect(recordsIn(files[0].path).at(-1).data).toEqual({
      content: "Done.",
      reasoningText: "It is [REDACTED:github-token]",
    });
  });

  test("points each Codex fork to where its masked parent now ends", async () => {
    const root = numbered("root", `Use ${githubToken}`);
    const child = numbered("child", "DB_PASSWORD=hunter2é", root);
    const grandchild = numbered("grandchild", "Go on", child);
    root.raw({ ordinal: 99, type: "event_msg", payload: { type: "user_message", message: "Later" } });
    const { restore } = await archived(root, child, grandchild);
    const paths = (await restore("grandchild")).files.map(({ path }) => path);
    const offsetIn = (path) => recordsIn(path)[0].payload.history_base.end_byte_offset;
    expect(offsetIn(paths[0])).toBe(readFileSync(paths[1]).length);
    expect(offsetIn(paths[1])).toBe(readFileSync(paths[2]).indexOf('{"ordinal":99'));
    expect(offsetIn(paths[1])).not.toBe(child.records[0].payload.history_base.end_byte_offset);
  });

  test("measures a parent that the client still has, and warns of a fork that it cannot mend", async () => {
    const root = numbered("root", `Use ${githubToken}`);
    const child = numbered("child", "Go on", root);
    const { home, restore } = await archived(root, child);
    home.save(root);
    const { files } = await restore("child");
    expect(recordsIn(files[0].path)).toEqual(JSON.parse(JSON.stringify(child.records)));
    rmSync(home.at(root.path));
    expect((await restore("child")).warnings[0]).toMatch(/as it was before masking/);
  });

  test("refuses a Codex fork whose parent was never archived", async () => {
    const { home, restore } = await archived(numbered("child", "Go on", numbered("root", "Start")));
    await expect(restore("child")).rejects.toThrow(/needs the transcript of root/);
    expect(existsSync(home.at(".codex"))).toBe(false);
  });

  test.each([
    ["claude-code", "f30b7a7f"],
    ["codex", "01a2abb2-6dcb"],
    ["copilot", "396dfe0c"],
  ])("drops the system prompt of a session imported from %s", async (corpus, id) => {
    const source = await temporaryHome().copyCorpus(corpus).refreshed();
    const home = temporaryHome();
    const memory = await home.open();
    await memory.importSession((await source.export(id, { output: home.at("export.jsonl") })).output);
    const stored = /prompt_snapshot|base_instructions|"role":"(?:developer|system)"/;
    expect(readFileSync((await source.restore(id)).files[0].path, "utf8")).toMatch(stored);
    for (const { path } of (await memory.restore(id)).files)
      expect(readFileSync(path, "utf8")).not.toMatch(stored);
    await memory.refresh();
    expect(await wholeContext(memory, id)).toEqual(await wholeContext(source, id));
  });
});
