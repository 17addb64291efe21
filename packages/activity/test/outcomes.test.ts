import { existsSync } from "node:fs";
import { file, NEW, OLD, repository as plainRepository } from "@backtrail/testing/repository";
import { describe, expect, test } from "vitest";
import { outcomesOf } from "../src/index.js";

/** A repository, with the edit of its old line and a way to ask whether work held. */
function repository(path = "pool.conf") {
  const repo = plainRepository(path);
  const { root, env } = repo;
  const edited = { changes: [{ path, time: Date.now(), added: [NEW], removed: [OLD] }], commits: [] };
  const committed = (sha) => ({ changes: [], commits: [{ sha: sha.slice(0, 7) }] });
  const outcomeOf = async (work, options = {}) =>
    (await outcomesOf({ env }, [{ root, cwd: root, ...work }], options))[0];
  return { ...repo, edited, committed, outcomeOf };
}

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
      status: "kept",
      act: ({ git, commit }) => void [git("mv", "pool.conf", "db.conf"), commit("x", "Move", "notes")],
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

test("a new file that is later moved is kept, and a picture is followed as a whole", async () => {
  const { git, commit, committed, outcomeOf } = repository();
  const [added, picture] = [
    commit("a new line\n", "Add", "new.txt"),
    commit(Buffer.from([0, 1]), "Logo", "logo.png"),
  ];
  expect((await outcomeOf(committed(picture))).status).toBe("kept");
  git("mv", "new.txt", "moved.txt");
  commit(Buffer.from([0, 2]), "Tidy", "logo.png");
  expect((await outcomeOf(committed(added))).status).toBe("kept");
  expect((await outcomeOf(committed(picture))).status).toBe("changed since");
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
