import { defineConfig } from "vitest/config";
import { ISOLATED, LONG, project } from "../vitest.config.js";

// What only `.ci/run` and the workflows run. All of it uses the real disk.
export default defineConfig({
  test: {
    projects: [
      // Packs and installs the packages, which needs their types built, and the npm registry.
      project("smoke", { include: [".ci/smoke/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 }),
      // What can differ between versions of Node: SQLite's driver, files, compression, fetch, threads and start-up.
      project("newest-node", {
        include: [
          "packages/{archive,mcp,memory,schema,semantic,store}/test/**/*.test.ts",
          "packages/*/test/**/{address-limit,bundle,commands,payloads,server}.test.ts",
        ],
        exclude: [ISOLATED, LONG],
      }),
    ],
  },
});
