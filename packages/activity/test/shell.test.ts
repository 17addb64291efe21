import { expect, test } from "vitest";
import {
  actingCalls,
  activeCalls,
  programCalls,
  runsTests,
  standaloneCalls,
  testOutcome,
} from "../src/index.js";

test.each([
  ["CI=1 timeout 60 npm   test 2>&1 | tail -5", ["npm test", "tail -5"]],
  ['git -C ../shop commit -m "deploy; docker build"', ["git commit -m …"]],
  ['curl "https://example.com/a" > page.html', ["curl https://example.com/a"]],
  ["cat > a.sh <<'EOF'\nterraform apply\nEOF\nsh a.sh", ["cat", "sh a.sh"]],
  ["make # then deploy", ["make"]],
  ["ssh prod 'cd app && docker pull api'", ["ssh prod", "cd app", "docker pull api"]],
  ['bash -lc "terraform plan"', ["bash -lc", "terraform plan"]],
  [String.raw`ssh prod "echo \"a; b\" && docker ps"`, ["ssh prod", "echo …", "docker ps"]],
  [String.raw`gh pr comment -b $'It\'s done; npm test passes'`, ["gh pr comment -b …"]],
  ["for i in 1 2; do npm test; done", ["for i in 1 2", "npm test", "done"]],
  ["BASE=$(git merge-base a b)", ["git merge-base a b"]],
  ["helm upgrade \\\n  api ./chart", ["helm upgrade api ./chart"]],
])("the program calls of %j are %j", (command, calls) => {
  expect(programCalls(command)).toEqual(calls);
});

test.each([
  ["CI=1 timeout 60 make test 2>&1 | tail -5", ["CI=1 make test"]],
  ["source .venv/bin/activate && make -k 'a b'", ["source .venv/bin/activate && make -k 'a b'"]],
  ["make lint || true", []],
  ["make test | grep FAIL", []],
  ["make test > log; echo done", []],
  ['make test FILE="$file"', []],
])("of %j, make can be run again as %j", (script, commands) => {
  const calls = standaloneCalls(script).filter(({ call }) => call.startsWith("make"));
  expect(calls.map(({ command }) => command)).toEqual(commands);
});

test("calls that look are not active, and those that ask a service do not act", () => {
  const command = "grep -r x src && kubectl logs api && npm run build";
  expect(activeCalls(command)).toEqual(["kubectl logs api", "npm run build"]);
  expect(actingCalls(command)).toEqual(["npm run build"]);
});

test.each([
  ["cd api && CI=1 npx vitest run | tail", true],
  ["./gradlew clean test", true],
  ["uv run pytest -q", true],
  ["pnpm --filter web test:unit", true],
  ["node --test", true],
  ['git commit -m "fix; npm test"', false],
  ["cat jest.config.js", false],
  ["npm install vitest", false],
  ["test -f a.txt", false],
])("`%s` is a test run: %s", (command, isTest) => {
  expect(runsTests(command)).toBe(isTest);
});

test("sees a failure whose exit code a pipe hid", () => {
  const outcomes = [testOutcome(0, "2 failed | 5 passed"), testOutcome(0, "0 failed"), testOutcome(null, "")];
  expect(outcomes).toEqual(["failed", "passed", "unknown"]);
});
