import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

/** A set of test files, with the settings that all share. */
export function project(name: string, test: TestProjectInlineConfiguration["test"]) {
  return {
    ssr: { resolve: { conditions: ["backtrail-source", "node"] } },
    test: {
      name,
      // Loading the source anew for each file takes longer than most files' tests do.
      isolate: false,
      // The default leaves a core idle, and many tests spend time waiting for a process.
      maxWorkers: availableParallelism() + 1,
      // Generous, because a time-out here guards against hangs and is no speed target.
      testTimeout: 180_000,
      hookTimeout: 180_000,
      ...test,
    },
  };
}

const PACKAGES = "packages/*/test/**/*.test.ts";
const PROGRAMS = "packages/{bench,cli,explorer,mcp,plugin}/test/**/*.test.ts";
export const ISOLATED = "packages/*/test/**/*.isolated.test.ts";
export const LONG = "{packages,examples}/**/*.long.test.ts";
/** These run under Windows' rules for open files, which are the stricter ones. */
const REPLACING_FILES =
  "packages/{archive,memory,semantic}/test/**/{backup,file-store,forget,privacy,redact,sync}*.test.ts";

// A file's place and name decide its project. `npm test` runs all but `long`. `.ci/vitest.config.ts` has the rest.
export default defineConfig({
  test: {
    globalSetup: ".ci/scratch.ts",
    projects: [
      project("quick", { include: [PACKAGES], exclude: [PROGRAMS, ISOLATED, LONG, REPLACING_FILES] }),
      project("isolated", { include: [ISOLATED], isolate: true }),
      project("programs", { include: [PROGRAMS, "{examples,.ci}/*.test.ts"], exclude: [ISOLATED, LONG] }),
      project("windows", {
        include: [REPLACING_FILES],
        exclude: [ISOLATED, LONG],
        setupFiles: ["packages/testing/support/windows-setup.ts"],
      }),
      project("long", { include: [LONG] }),
    ],
  },
});
