import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { temporaryHome } from "@backtrail/testing/home";
import { hitsOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { outcomesOf } from "../src/activity/outcomes/outcomes.js";

const [OLD, NEW] = ['host = "localhost"', 'host = "127.0.0.1"'];
const file = (line, last = "max = 10") => `${line}\n\n# one\n# two\n# three\n${last}\n`;

/** A real repository whose one file, by this name, has the old line. */
function repository(path = "pool.conf") {
  const home = temporaryHome();
  const root = home.at("shop");
  const env = { ...home.env, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...words], {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const write = (text, name = path) => home.write(`shop/${name}`, text);
  const commit = (text, subject, name = path) => {
    write(text, name);
    git("add", "--all");
    git("commit", "-m", subject);
    return git("rev-parse", "HEAD");
  };
  write("");
  git("init", "--initial-branch=main");
  commit(file(OLD), "Start");
  const edited = { changes: [{ path, time: Date.now(), added: [NEW], removed: [OLD] }], commits: [] };
  const committed = (sha) => ({ changes: [], commits: [{ sha: sha.slice(0, 7) }] });
  const outcomeOf = async (work, options = {}) =>
    (await outcomesOf({ env }, [{ root, cwd: root, ...work }], options))[0];
  return { home, root, git, write, commit, edited, committed, outcomeOf };
}

test("a fix that is committed and then reverted is reported as reverted, by fix and by search", async () => {
  const { home, root, git, commit } = repository();
  const sha = commit(file(NEW), "Use IPv4");
  const session = claude("s1", { cwd: root, at: Date.now() - 30_000 })
    .prompt("the quokka tests fail")
    .run("npm test", "Error: connect ECONNREFUSED ::1:5432", 1)
    .tool("Edit", { file_path: `${root}/pool.conf`, old_string: OLD, new_string: NEW }, "ok")
    .run("npm test", "ok")
    .run("git commit -am 'Use IPv4'", `[main ${sha.slice(0, 7)}] Use IPv4`)
    .reply("Done.");
  const memory = await home.save(session.turn("thanks for the wombat")).refreshed();
  const fixOutcome = async () => (await memory.fix("connect ECONNREFUSED ::1:5433")).fixes[0].outcome;
  expect(await fixOutcome()).toMatchObject({ status: "kept", commit: sha, by: null });

  git("revert", "--no-edit", sha);
  const reverted = {
    status: "reverted",
    commit: sha,
    by: { sha: git("rev-parse", "HEAD"), subject: 'Revert "Use IPv4"' },
  };
  expect(await fixOutcome()).toMatchObject(reverted);
  expect(hitsOf(await memory.search("quokka", { outcomes: true }))).toMatchObject([{ outcome: reverted }]);
  expect(hitsOf(await memory.search("wombat", { outcomes: true }))[0].outcome ?? null).toBeNull();
});

describe("a commit, and the edit in it,", () => {
  test.each([
    {
      when: "another line of its file changes",
      status: "kept",
      act: ({ commit }) => void commit(file(NEW, "max = 20"), "More"),
    },
    {
      when: "its line is only indented",
      status: "kept",
      act: ({ commit }) => void commit(file(`  ${NEW}`), "Indent"),
    },
    {
      when: "its line changes",
      status: "changed since",
      act: ({ commit }) => commit(file("host = db"), "Name it"),
    },
    {
      when: "it is undone by hand",
      status: "reverted",
      act: ({ commit }) => commit(file(OLD, "max = 5"), "Go back"),
    },
    {
      when: "its revert is reverted",
      status: "kept",
      act: ({ git }) => void [git("revert", "--no-edit", "HEAD"), git("revert", "--no-edit", "HEAD")],
    },
    {
      when: "it is amended",
      status: "kept",
      act: ({ git }) => void git("commit", "--amend", "-m", "Reworded"),
    },
    {
      when: "its file moves",
      status: "changed since",
      act: ({ git, commit }) => [git("mv", "pool.conf", "db.conf"), commit("x", "Move", "notes")][1],
    },
    { when: "it is reset away", status: "unknown", act: ({ git }) => void git("reset", "--hard", "HEAD~") },
  ])("is $status when $when", async ({ status, act }) => {
    const repo = repository();
    const sha = repo.commit(file(NEW), "Use IPv4");
    const by = act(repo);
    for (const work of [repo.committed(sha), repo.edited])
      expect(await repo.outcomeOf(work)).toMatchObject({ status, by: by ? { sha: by } : null });
  });
});

test("a commit that was squashed onto the branch and reverted there is reverted", async () => {
  const { git, commit, committed, outcomeOf } = repository();
  git("switch", "-c", "topic");
  const sha = commit(file(NEW), "Use IPv4");
  commit("notes", "Add notes", "notes.md");
  git("switch", "main");
  expect(await outcomeOf(committed(sha))).toMatchObject({
    status: "unknown",
    reason: expect.stringContaining("not on"),
  });
  git("merge", "--squash", "topic");
  git("commit", "-m", "Topic (#1)");
  git("revert", "--no-edit", "HEAD");
  expect(await outcomeOf(committed(sha))).toMatchObject({
    status: "reverted",
    by: { subject: 'Revert "Topic (#1)"' },
  });
});

test("work that is only on a worktree's branch is judged there", async () => {
  const { home, git, committed, outcomeOf } = repository();
  const cwd = home.at("topic");
  git("worktree", "add", cwd);
  home.write("topic/pool.conf", file(NEW));
  git("-C", cwd, "commit", "-am", "Use IPv4");
  expect(await outcomeOf({ ...committed(git("rev-parse", "topic")), cwd })).toMatchObject({ status: "kept" });
});

test("an edit that is not committed is kept while the working tree has it", async () => {
  const { write, edited, outcomeOf } = repository();
  expect((await outcomeOf(edited)).status).toBe("unknown");
  write(file(NEW));
  expect(await outcomeOf(edited)).toMatchObject({ status: "kept", commit: null });
});

test("a new file that is later moved is not reverted, and a picture is followed as a whole", async () => {
  const { git, commit, committed, outcomeOf } = repository();
  const [added, picture] = [
    commit("a new line\n", "Add", "new.txt"),
    commit(Buffer.from([0, 1]), "Logo", "logo.png"),
  ];
  expect((await outcomeOf(committed(picture))).status).toBe("kept");
  git("mv", "new.txt", "moved.txt");
  commit(Buffer.from([0, 2]), "Tidy", "logo.png");
  for (const sha of [added, picture]) expect((await outcomeOf(committed(sha))).status).toBe("changed since");
});

test("one file of a commit can be asked for", async () => {
  const { write, commit, committed, outcomeOf } = repository();
  write("a note\n", "notes.md");
  const work = committed(commit(file(NEW), "Both"));
  commit("another note\n", "Reword", "notes.md");
  expect((await outcomeOf(work)).status).toBe("changed since");
  expect((await outcomeOf(work, { path: "pool.conf" })).status).toBe("kept");
});

test.skipIf(process.platform === "win32").each(["--output=x", ":(exclude)a b/*.c", 'say "hé"\t\\.txt'])(
  "a file named %j is followed like any other",
  async (path) => {
    const { git, commit, edited, committed, outcomeOf } = repository(path);
    const sha = commit(file(NEW), "Use IPv4");
    git("revert", "--no-edit", sha);
    for (const work of [committed(sha), edited]) expect((await outcomeOf(work)).status).toBe("reverted");
  },
);

test.skipIf(process.platform === "win32")(
  "a repository's own settings run nothing and change no answer",
  async () => {
    const { home, git, write, commit, committed, outcomeOf } = repository();
    const sha = commit(file(NEW), "Use IPv4");
    const by = commit(file("host = db"), "Name it");
    write("* diff=own\n", ".gitattributes");
    const program = `touch ${home.at("ran")}; cat`;
    for (const key of [
      "diff.external",
      "diff.own.textconv",
      "diff.own.command",
      "core.fsmonitor",
      "core.pager",
    ])
      git("config", key, program);
    for (const key of ["diff.noprefix", "log.follow", "log.showSignature", "diff.mnemonicPrefix"])
      git("config", key, "true");
    git("config", "color.ui", "always");
    expect(await outcomeOf(committed(sha))).toMatchObject({ status: "changed since", by: { sha: by } });
    expect(existsSync(home.at("ran"))).toBe(false);
  },
);

test("what git cannot tell is unknown, with the reason", async () => {
  const { home, root, edited, committed, outcomeOf } = repository();
  const reasonOf = async (work) => (await outcomeOf(work)).reason;
  expect(await reasonOf(committed("0000000"))).toContain("no such commit");
  expect(await reasonOf(committed("--all"))).toContain("no such commit");
  expect(await reasonOf({ ...edited, root: home.at("gone"), cwd: home.at("gone") })).toContain(
    "no repository",
  );
  expect(await outcomeOf({ changes: [{ path: "/etc/hosts", time: 0 }], commits: [] })).toBeNull();
  const [withoutGit] = await outcomesOf({ env: { PATH: home.path } }, [{ root, cwd: root, ...edited }]);
  expect(withoutGit.reason).toBe("git is not installed");
  home.write("shop/.git/HEAD", "nonsense");
  expect(await reasonOf(edited)).toContain("git could not read the repository");
});
