import { expect, test } from "vitest";
import { routineOf } from "../src/index.js";

test.each([
  ["pnpm --filter api test", "test", false],
  ["go test ./...", "test", false],
  ["cargo test parser::tests", "test", true],
  ["cargo test -q parser", "test", true],
  ["bun test tests/cart tests/integration", "test", true],
  ["uv run pytest -m integration", "integration test", false],
  ["pytest --ignore tests/integration", "test", false],
  ["bun test test/a.integration.test.ts test/b.test.ts", "test", true],
  ["mise run test:e2e login", "e2e test", true],
  ["./gradlew integrationTest", "integration test", false],
  ["pnpm --filter web exec tsc --noEmit", "typecheck", false],
  ["bunx biome check --write src/a.ts", "lint", true],
  ["cargo fmt --all", "format", false],
  ["make -j4", "build", false],
  ["npm run dev", "run", false],
])("%s is of the kind %s, and partial: %s", (call, kind, isPartial) => {
  expect(routineOf(call)).toEqual({ kind, isPartial });
});

test.each([
  "npm install jest",
  "cat test.sh",
  "npx jest --listTests",
  "cargo build --help",
  "gh run view test",
])("%s is no routine command", (call) => expect(routineOf(call)).toBeNull());
