import { file, NEW, OLD, repository } from "@backtrail/testing/repository";
import { hitsOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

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
