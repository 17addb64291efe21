import { defineConfig } from "vitest/config";
import { project } from "../vitest.config.js";

export default defineConfig({
  test: {
    projects: [
      project("smoke", { include: [".ci/smoke/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 }),
    ],
  },
});
