import { reportOf } from "../failures/error-lines.js";
import { programCalls } from "./calls.js";

const LAUNCHER =
  /^(?:(?:npx|bunx|mise (?:x|exec)(?: \S+)*? --|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|npm) exec) )+/;
const RUNNERS = [
  /^(?:pytest|vitest|jest|mocha|ava|rspec|phpunit|ctest|tox|bats|playwright test)(?: |$)/,
  /^(?:npm|pnpm|yarn|bun|turbo|mise|nx|task)(?: -\S+(?: [@\w./-]+)?)* (?:run )?(?:t|test[\w:-]*|vitest|jest)(?: |$)/,
  /^(?:cargo|go|deno|dotnet|swift|mix|rake|rails|flutter|dart|bazel|sbt|composer|zig) (?:test|nextest)\b/,
  /^(?:make|just|mvnw?|gradlew?)(?: \S+)* (?:test\S*|check|verify)(?: |$)/,
  /^python[\d.]* -m (?:pytest|unittest)\b/,
  /^node(?: \S+)* --test\b/,
  /^(?:(?:node|python[\d.]*|sh|bash|ruby) (?:\S*\/)?)?(?:run[_-]?)?tests?(?:[_./-]\S*)?\.(?:[cm]?js|py|sh|rb)(?: |$)/,
  /^node \S+\.test\.[cm]?[jt]s(?: |$)/,
];

/** Whether a shell command starts a test runner, as opposed to naming one, or the agent says that it does. */
export function runsTests(command: string, description?: unknown): boolean {
  if (typeof description === "string" && /^(?:re-?)?run (?:\S+ ){0,3}tests?\b/i.test(description))
    return true;
  return programCalls(command)
    .map((call) =>
      call
        .replace(LAUNCHER, "")
        .replace(/^\S*\//, "")
        .slice(0, 200),
    )
    .some((call) => RUNNERS.some((runner) => runner.test(call)));
}

/** How a test run ended. A pipe hides a runner's exit code, so what it printed counts too. */
export function testOutcome(exitCode: number | null, output: string): "passed" | "failed" | "unknown" {
  const { hasFailed, passed } = reportOf(output.slice(-4000));
  if (exitCode || hasFailed) return "failed";
  return exitCode === 0 || passed === "tests" ? "passed" : "unknown";
}
