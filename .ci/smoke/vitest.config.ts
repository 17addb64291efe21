import { defineConfig } from "vitest/config";

// Apart from `npm test`, because installing needs the npm registry.
export default defineConfig({
  ssr: { resolve: { conditions: ["backtrail-source", "node"] } },
  test: { include: [".ci/smoke/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
});
