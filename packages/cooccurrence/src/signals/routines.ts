import { activeCalls } from "./calls.js";
import { formsOf } from "./forms.js";

/** A task whose name starts with one of these words, such as `lint:fix`, or ends with it, such as `css:build`. */
const task = (words: string) => `task (?:(?:${words})(?:[:_-]\\S*)?|\\S+[:_-](?:${words}))`;
const starts = (...patterns: string[]) => new RegExp(`^(?:${patterns.join("|")})(?= |$)`, "i");

/** The first that fits decides, so `build:check` is a build. */
const ROUTINES: readonly [kind: string, start: RegExp][] = [
  [
    "test",
    starts(
      "task (?!(?:build|lint)[:_-])(?:t|e2e(?:[:_-]\\S*)?|integration|tests?(?::\\S*|[_-](?:unit|all|ci|integration|e2e)\\S*)?|\\S+[:_-]tests?|integrationTest)",
      "vitest(?: run)?|jest|mocha|ava|pytest|unittest|tox|nox|rspec|phpunit|ctest|bats|node --test|cypress run",
      "(?:cargo|go|deno|dotnet|swift|mix|rails|flutter|dart|bazel|sbt|zig build|playwright|manage\\.py|artisan) test|cargo nextest run",
    ),
  ],
  [
    "typecheck",
    starts(task("type-?check|check[:-]types|tsc"), "tsc(?=.* --noEmit)|vue-tsc|mypy|pyright|cargo check"),
  ],
  [
    "format",
    starts(task("format|fmt"), "prettier|black|gofmt|(?:cargo|go|deno) fmt|(?:biome|ruff|mix|dotnet) format"),
  ],
  [
    "lint",
    starts(
      task("lint"),
      "task check|eslint|oxlint|flake8|pylint|rubocop|biome (?:check|lint|ci)|ruff check|cargo clippy|go vet|deno lint|(?:golangci-lint|pre-commit) run",
    ),
  ],
  [
    "build",
    starts(
      task("build|compile"),
      "tsc|cmake --build|(?:cargo|go|dotnet|swift|zig|bazel|flutter|vite|next|astro|tauri|uv|poetry) build",
    ),
  ],
  ["generate", starts(task("generate|codegen"), "(?:go|prisma|buf|sqlc) generate")],
  [
    "run",
    starts(
      task("dev|start|serve"),
      "(?:cargo|go|dotnet|flask|flutter|streamlit) run|(?:vite|next|astro|tauri) dev|uvicorn|manage\\.py runserver|rails s(?:erver)?|mix phx\\.server",
    ),
  ],
];

/** The kinds of routine command, in the order in which they are listed. */
export const ROUTINE_KINDS: readonly string[] = [
  "test",
  "integration test",
  "e2e test",
  ...ROUTINES.slice(1).map(([kind]) => kind),
];

const RUNS_NOTHING = / --(?:list(?:Tests)?|collect-only|no-run|dry-run|showConfig|init)\b/;
const SELECTS =
  /^(?:-[tkg]|-run|--(?:grep|test(?:Path|Name)Pattern\w*))(?:=|$)|::|\.(?!json$|toml$)[a-z]{1,4}$/;
/** Any option but those that plainly take no value. */
const TAKES_VALUE = /^(?!-(?:[qvxs]+|-(?:lib|all\S*|release|verbose|quiet|write|check|fix|run))$)-+\w[^=]*$/;
const LEAVES_OUT = / (?:--(?:ignore|exclude|skip|deselect|testPathIgnore)\S*(?: [^-]\S*)?)/g;

/**
 * The kind of everyday work that a program call does, or null. It is partial when it names single files or tests.
 *
 * @example
 * routineOf("pnpm --filter api test:integration"); // { kind: "integration test", isPartial: false }
 */
export function routineOf(call: string): { kind: string; isPartial: boolean } | null {
  if (activeCalls([call]).length === 0 || RUNS_NOTHING.test(call)) return null;
  const forms = formsOf(call);
  for (const [kind, start] of ROUTINES) {
    const form = forms.find((each) => start.test(each));
    if (form === undefined) continue;
    const words = form.replace(start, "").split(" ").filter(Boolean);
    const isOperand = (word: string, at: number) =>
      /^(?!run$|\w+\/$)[\w^]/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? "");
    const isPartial = words.some((word, at) => SELECTS.test(word) || isOperand(word, at));
    return { kind: kind === "test" ? testKindOf(call.replace(LEAVES_OUT, "")) : kind, isPartial };
  }
  return null;
}

/** A run of several files is of a special kind only when all of them are. */
function testKindOf(call: string): string {
  const words = call.split(" ");
  const files = words.slice(1).filter((word) => /^[^@-].*\//.test(word));
  const others = words.filter((word) => !files.includes(word) && !word.includes("::"));
  const names = (kind: RegExp) =>
    others.some((word) => kind.test(word)) || (files.length > 0 && files.every((file) => kind.test(file)));
  if (names(/(?<![a-z])(?:e2e|playwright|cypress)(?![a-z])/i)) return "e2e test";
  return names(/integration/i) ? "integration test" : "test";
}
