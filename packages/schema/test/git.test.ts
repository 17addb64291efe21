import { relative } from "node:path";
import { repository } from "@backtrail/testing/repository";
import { describe, expect, test } from "vitest";
import { findProgram } from "../src/files/program.js";
import { runGit, runGitSync } from "../src/log/index.js";

describe.each(Object.entries({ runGit, runGitSync }))("%s", (_, run) => {
  const printed = async (setting, ...args) => (await run(setting, args)).toString().trim();

  test("reads the repository that it is given, also inside one of git's own hooks", async () => {
    const { root, env, home } = repository();
    const inHook = { ...env, GIT_DIR: home.at("elsewhere") };
    expect(await printed({ directory: root, env: inHook }, "log", "--format=%s")).toBe("Start");
    await expect(printed({ directory: root, env }, "show", "nothing")).rejects.toMatchObject({
      code: "git_failed",
      kind: "refused",
    });
  });

  // On Windows, git may be on another drive, to which no relative path leads.
  test.skipIf(process.platform === "win32")(
    "takes no git that is found by way of the current folder",
    async () => {
      const { root, env } = repository();
      const PATH = relative(process.cwd(), `${findProgram("git", env)}/..`);
      await expect(printed({ directory: root, env: { ...env, PATH } }, "status")).rejects.toMatchObject({
        kind: "missing",
      });
    },
  );
});
