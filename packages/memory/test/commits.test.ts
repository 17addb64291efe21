import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { machineOf } from "@backtrail/schema/log";
import { temporaryHome } from "@backtrail/testing/home";
import { logged, repository } from "@backtrail/testing/hooks";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const at = (minute: number, second = 0) => new Date(Date.UTC(2026, 2, 1, 10, minute, second)).toISOString();

/** A repository, and a session in it whose calls are made at the same minutes as git's commits. */
function shop() {
  const home = temporaryHome();
  const run = repository(home, "shop", "https://github.com/acme/shop.git");
  const git = (minute: number, args: string[], env = {}) =>
    run(args, { GIT_AUTHOR_DATE: at(minute), GIT_COMMITTER_DATE: at(minute), ...env });
  let serial = 0;
  const commit = (minute: number, args: string[], env = {}) => {
    home.write(`shop/f${serial++}.js`, `export const line${serial} = "some text of a line";\n`);
    run(["add", "."]);
    return git(minute, ["commit", ...args], env);
  };
  const head = () => run(["rev-parse", "HEAD"]).trim();
  const session = claude("s1", { cwd: home.at("shop"), at: at(0) }).prompt("Round prices once");
  const call = (minute: number, command: string, output: string, code = 0) =>
    session.at(at(minute)).run(command, output, code);
  const open = async () => {
    home.save(session);
    const memory = await home.open();
    await memory.upkeep();
    const list = (options = {}) => memory.events({ type: "git_commit", ...options });
    return { memory, list, titles: async () => (await list()).map(({ title }) => title) };
  };
  return { home, git, commit, head, session, call, open };
}
const COLLEAGUE = { GIT_AUTHOR_NAME: "Test", GIT_AUTHOR_EMAIL: "other@example.com" };

describe("a commit whose hash was hidden", () => {
  test("is matched with the log by time and message, and stays so when the repository is gone", async () => {
    const { home, commit, head, call, open } = shop();
    const hashes = [1, 2].map((minute) => {
      commit(minute, ["-m", "Save"]);
      call(minute, "slim git commit -m Save", "ok");
      return head();
    });
    const { memory, list } = await open();
    const events = await list();
    expect((await memory.why(hashes[0])).entries).toMatchObject([{ observation: { sessionId: "s1" } }]);
    expect(events.map(({ commit_hash }) => commit_hash)).toEqual(hashes.toReversed());
    expect(new Set(events.map(({ ref }) => ref)).size).toBe(2);
    for (const { ref } of events) expect(ref).toMatch(/^backtrail:\/\/s1\/turn\/0\/toolCall/);
    rmSync(home.at("shop"), { recursive: true });
    await memory.indexRebuild();
    await memory.upkeep();
    expect(await list()).toEqual(events);
  });

  test("is an event without a repository too", async () => {
    const home = temporaryHome().save(claude("s1").prompt("go").run('git commit -qm "Round once"', ""));
    const memory = await home.open();
    await memory.upkeep();
    expect(await memory.events({ type: "git" })).toMatchObject([{ title: "Round once", session_id: "s1" }]);
    expect((await memory.search("round", { type: "git_commit" })).totalHits).toBe(1);
  });

  test("counts after a failed or unfinished call only if the repository has it", async () => {
    const { commit, call, open } = shop();
    commit(1, ["-m", "Pushed in vain"]);
    call(1, 'git commit -qm "Pushed in vain" && git push', "error: failed to push some refs", 1);
    call(2, 'git commit -m "By hand"', "lint failed", 1);
    commit(3, ["-m", "By hand"]);
    call(4, 'git commit -m "Slow hooks"', "Command running in background with ID: b1");
    commit(7, ["-m", "Slow hooks"]);
    call(8, 'git commit -m "Never made"', "Command running in background with ID: b2");
    commit(9, ["-m", "[SHOP-1] From a file"]);
    call(9, "git commit -qF message.txt", "");
    const { list } = await open();
    expect((await list()).map(({ title, session_id }) => [title, session_id])).toEqual([
      ["[SHOP-1] From a file", "s1"],
      ["Slow hooks", "s1"],
      ["By hand", undefined],
      ["Pushed in vain", "s1"],
    ]);
  });
});

describe("one piece of work", () => {
  test("is linked across two clones, and stays so while other projects commit", async () => {
    const done = (id, command, output) =>
      claude(id, { cwd: `/work/${id}`, at: at(1) })
        .prompt("go")
        .run(command, output);
    const home = temporaryHome(done("shop", 'git commit -qm "Round once"', ""));
    const memory = await home.refreshed();
    const commit = { type: "git_commit", commit_hash: "1a2b3c4", summary: "Round once", title: "Round once" };
    home.write(".backtrail/events/other.jsonl", [
      { ...commit, event_id: "git-1a2b3c4", project: "clone", timestamp: at(1) },
    ]);
    await memory.refresh();
    home.save(done("blog", "git commit -m Post", "[main 5d6e7f8] Post"));
    await memory.refresh();
    const events = await memory.events({ type: "git_commit" });
    expect(events.map(({ commit_hash }) => commit_hash).sort()).toEqual(["1a2b3c4", "5d6e7f8"]);
    await memory.indexRebuild();
    expect(await memory.events({ type: "git_commit" })).toEqual(events);
  });

  test.each([true, false])("an amended commit, with git's log at hand: %s", async (commits) => {
    const { home, git, commit, head, call, open } = shop();
    home.configure({ events: { commits } });
    call(1, "git commit -m First", commit(1, ["-m", "First"]));
    call(2, "git commit -m Rond", commit(2, ["-m", "Rond"]));
    const old = head();
    call(
      9,
      "git commit --amend -m Round",
      git(9, ["commit", "--amend", "-m", "Round"], { GIT_AUTHOR_DATE: undefined }),
    );
    const { memory, list } = await open();
    expect(await list()).toMatchObject([{ title: "Round", replaces: [old.slice(0, 7)] }, { title: "First" }]);
    expect(await list({ limit: 2, session: "s1" })).toHaveLength(2);
    expect(await memory.context(`backtrail://event/git-${old.slice(0, 7)}`)).toBeDefined();
  });

  test.each([true, false])("a rebased commit, logged before the rebase: %s", async (isLogged) => {
    const { git, commit, head, call, open } = shop();
    commit(0, ["-m", "Start"]);
    git(0, ["switch", "-c", "work"]);
    call(1, "git commit -m Round", commit(1, ["-m", "Round"]));
    if (isLogged) await open();
    git(5, ["switch", "main"]);
    commit(5, ["-m", "Theirs"], COLLEAGUE);
    git(30, ["rebase", "main", "work"]);
    const { list } = await open();
    expect(await list()).toMatchObject([{ commit_hash: head(), session_id: "s1" }, { title: "Start" }]);
  });

  test("a squash merge stands for its commits, which their session still lists", async () => {
    const { home, git, commit, head, call, open } = shop();
    commit(0, ["-m", "Start"]);
    git(0, ["switch", "-c", "work"]);
    call(1, "git commit -m Round", commit(1, ["-m", "Round"]));
    call(2, "git commit -m Test", commit(2, ["-m", "Test"]));
    git(3, ["switch", "main"]);
    git(3, ["merge", "--squash", "work"]);
    const forge = { GIT_AUTHOR_EMAIL: "1+test@users.noreply.github.com" };
    git(40, ["commit", "-m", "Round prices (#12)\n\n* Round\n\n* Test"], forge);
    const { memory, list } = await open();
    expect((await memory.why(head(), { cwd: home.at("shop") })).entries[0].observation.sessionId).toBe("s1");
    const [squash, ...rest] = await list();
    expect(squash).toMatchObject({ commit_hash: head(), session_id: "s1" });
    expect(squash.replaces).toHaveLength(2);
    expect(rest).toMatchObject([{ title: "Start" }]);
    const replaced_by = head().slice(0, 7);
    expect(await list({ session: "s1" })).toMatchObject([
      { title: "Test", replaced_by },
      { title: "Round", replaced_by },
    ]);
  });

  test("commits that a soft reset or an autosquash folded", async () => {
    const { git, commit, call, open } = shop();
    commit(0, ["-m", "Start"]);
    call(1, "git commit -m Round", commit(1, ["-m", "Round"]));
    call(2, "git commit --fixup HEAD", commit(2, ["--fixup", "HEAD"]));
    git(3, ["rebase", "-i", "--autosquash", "HEAD~2"], { GIT_SEQUENCE_EDITOR: "true" });
    call(4, "git commit -m One", commit(4, ["-m", "One"]));
    call(5, "git commit -m Two", commit(5, ["-m", "Two"]));
    git(6, ["reset", "--soft", "HEAD~2"]);
    call(6, "git reset --soft HEAD~2 && git commit -m Both", commit(6, ["-m", "Both"]));
    expect(await (await open()).titles()).toEqual(["Both", "Round", "Start"]);
  });

  test("but not commits that only share a subject, even within a second", async () => {
    const { commit, call, open } = shop();
    for (const minute of [1, 1, 1, 2]) commit(minute, ["-m", "Save"]);
    call(3, "git commit -m Save", commit(3, ["-m", "Save"]));
    expect(await (await open()).titles()).toHaveLength(5);
  });
});

describe("upkeep", () => {
  test("takes in the user's commits once, and neither a namesake's nor a tool's own branch", async () => {
    const { home, git, commit, open } = shop();
    commit(1, ["-m", "Mine"]);
    commit(2, ["-m", "Theirs"], COLLEAGUE);
    git(3, ["switch", "--orphan", "site"]);
    commit(3, ["-m", "Built"]);
    git(3, ["switch", "main"]);
    const { memory, titles } = await open();
    expect(await titles()).toEqual(["Mine"]);
    commit(4, ["-m", "Later"]);
    await memory.refresh();
    expect(await titles()).toEqual(["Mine"]);
    await memory.upkeep();
    await memory.index();
    expect((await logged(home)).map(({ title }) => title)).toEqual(["Mine", "Later"]);
  });

  test("knows the user by the sessions' commits where git's settings name nobody", async () => {
    const { home, commit, call, open } = shop();
    commit(1, ["-m", "By hand"]);
    commit(2, ["-m", "Theirs"], COLLEAGUE);
    call(3, "git commit -m Round", commit(3, ["-m", "Round"]));
    call(4, "git commit --author=Other -m Lent", commit(4, ["-m", "Lent"], COLLEAGUE));
    home.write(".gitconfig", "");
    expect(await (await open()).titles()).toEqual(["Lent", "Round", "By hand"]);
  });

  test("is done before a front end lists events, which answers also when nothing can be logged", async () => {
    const { home, commit, session } = shop();
    commit(1, ["-m", "Mine"]);
    const memory = await home.save(session).open();
    const call = { operation: "events", options: { type: "git" }, refresh: true } as const;
    await memory.perform({ operation: "search", operands: ["mine"], refresh: true });
    expect(await logged(home)).toEqual([]);
    const blocked = join(home.data, "events", machineOf(home.env).id, "2026-03.jsonl");
    mkdirSync(blocked, { recursive: true });
    expect((await memory.perform(call)).value).toEqual([]);
    rmSync(blocked, { recursive: true });
    expect((await memory.perform(call)).value).toMatchObject([{ title: "Mine" }]);
  });

  test("logs a commit that git was cut short on later and whole, and the others at once", async () => {
    const { home, commit, head, session } = shop();
    const [, huge] = ["Before", "Huge", "After"].map((subject, minute) => {
      commit(minute + 1, ["-m", subject]);
      return head();
    });
    const dying = `case "$*" in *--numstat*${huge}*) kill -KILL $$;; esac`;
    home.write("bin/git", `#!/bin/sh\n${dying}\nPATH='${process.env.PATH}' exec git "$@"\n`);
    chmodSync(home.at("bin/git"), 0o755);
    const memory = await home
      .save(session)
      .open({ env: { ...home.env, PATH: `${home.at("bin")}:${process.env.PATH}` } });
    const shapes = async () =>
      (await logged(home)).map(({ title, diff_shape }) => [title, Boolean(diff_shape)]);
    await memory.upkeep();
    expect(await shapes()).toEqual([
      ["Before", true],
      ["After", true],
    ]);
    rmSync(home.at("bin/git"));
    await memory.index();
    expect((await shapes()).slice(2)).toEqual([["Huge", true]]);
  });

  test("logs the commits of a clone that lacks their files", async () => {
    const { home, git, commit, open } = shop();
    commit(1, ["-m", "Mine"]);
    const blob = git(1, ["rev-parse", "HEAD:f0.js"]).trim();
    rmSync(home.at(`shop/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
    expect(await (await open()).titles()).toEqual(["Mine"]);
  });

  test("leaves out an excluded project", async () => {
    const { home, commit, open } = shop();
    commit(1, ["-m", "Mine"]);
    home.configure({ exclude: { projects: ["shop"] } });
    await open();
    expect(await logged(home)).toEqual([]);
  });

  test.each([true, false])(
    "brings back no commit of a forgotten session, logged before: %s",
    async (isLogged) => {
      const { home, commit, call, session } = shop();
      commit(1, ["-m", "Zorblax"]);
      call(1, "git commit -qm Zorblax", "");
      home.save(session).save(claude("s2", { cwd: home.at("shop") }).turn("hello"));
      const memory = await home.open();
      await (isLogged ? memory.upkeep() : memory.refresh());
      await memory.forget({ session: "s1", yes: true });
      await memory.index();
      expect((await memory.search("zorblax")).totalHits).toBe(0);
      expect(JSON.stringify(await logged(home))).not.toContain("Zorblax");
    },
  );
});

describe("pull requests", () => {
  const url = "https://github.com/acme/shop/pull/12";
  const link = (sessionId, timestamp) => ({
    type: "pr-link",
    sessionId,
    prNumber: 12,
    prUrl: url,
    timestamp,
  });
  async function listed(...sessions) {
    const home = temporaryHome();
    for (const session of sessions) home.save(session);
    const memory = await home.open();
    await memory.refresh();
    return (options = {}) => memory.events({ type: "pull_request", ...options });
  }

  test("are opened once and merged once, whatever links to them", async () => {
    const list = await listed(
      claude("s1", { at: at(0) })
        .prompt("go")
        .run('gh pr create --title "Round once" --body Why', url)
        .raw(link("s1", at(1)), link("s1", at(2)))
        .at(at(3))
        .run("gh pr merge --squash", ""),
      claude("s2", { at: at(2) })
        .turn("review it")
        .raw(link("s2", at(2, 30))),
    );
    const fields = { pr_number: 12, url, title: "Round once", repository: "acme/shop" };
    expect(await list()).toMatchObject([
      { ...fields, pr_action: "merged", summary: "Pull request #12 merged: Round once" },
      { ...fields, pr_action: "opened", session_id: "s1" },
    ]);
    expect(await list({ session: "s2" })).toMatchObject([{ ...fields, pr_action: "linked" }]);
  });

  test.each([
    [0, [{ pr_action: "merged", pr_number: 12 }]],
    [1, []],
  ])("are merged by a script of Codex's only if the command succeeds (exit %i)", async (code, events) => {
    const session = codex("c1").prompt("go");
    const script = (id, input, printed) =>
      session.item("custom_tool_call", { name: "exec", call_id: id, input }).item("custom_tool_call_output", {
        call_id: id,
        output: ["Script completed\nOutput:\n", JSON.stringify({ chunk_id: id, ...printed, output: "" })].map(
          (text) => ({ type: "input_text", text }),
        ),
      });
    script("a", 'text(await tools.exec_command({ cmd: "gh pr merge 12" }))', { session_id: 4 });
    script("b", "text(await tools.write_stdin({ session_id: 4 }))", { exit_code: code });
    expect(await (await listed(session))()).toMatchObject(events);
  });

  test("take their address from the output that a later call fetches", async () => {
    const session = codex("c1").prompt("go");
    const call = (name, input, state, output) =>
      session
        .item("function_call", { name, call_id: name, arguments: JSON.stringify(input) })
        .item("function_call_output", { call_id: name, output: `Process ${state}\nOutput:\n${output}` });
    call("exec_command", { cmd: "gh pr create -t Round" }, "running with session ID 4", "");
    call("write_stdin", { session_id: 4 }, "exited with code 0", url);
    expect(await (await listed(session))()).toMatchObject([{ url, title: "Round" }]);
  });
});
