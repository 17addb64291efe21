import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["backtrail-source", "node"] } },
  test: {
    include: ["packages/*/test/**/*.test.ts", "examples/*.test.ts", ".ci/*.test.ts"],
    // Generous, because a time-out here guards against hangs and is no speed target.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
