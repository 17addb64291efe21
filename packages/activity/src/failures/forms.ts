// The forms in which common tools report, as patterns over a line without its prefixes.

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

/** The heading of a diagnostic of Biome's, with its rule. */
export const BIOME =
  /\S\.\w+(?::\d+:\d+)? ((?:lint|assist|suppressions)\/[\w/]+|(?:format|parse|organizeImports)(?= +(?:FIXABLE +)?━))/;

const FORMAT = anyOf(
  /^Diff in \S+|^\[warn\] Code style issues|^[Ww]ould reformat:? /,
  /\.\w+(?::\d+:\d+)? (?:format|(?:assist\/source\/)?organizeImports) +(?:FIXABLE +)?━/,
  /^[×✖] (?:Formatter would|File content differs|Import statements could|The imports and exports are not)/,
);
const LINT = anyOf(
  BIOME,
  // ESLint, Ruff and markdownlint.
  /^\d+:\d+ +error +\S|^\S+\.pyi?:\d+:\d+: [A-Z]+\d+ |^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]|^\S+ (?:error )?MD\d{3}\//,
);
const COMPILE = anyOf(
  // tsc, rustc, Go, and those that write as gcc does.
  /^(?:\S+ (?:- )?)?error TS\d+:|^error\[E\d+\]:|^(?:vet: )?\S+\.go:\d+:\d+: \S/,
  /^\S+[:(]\d+[\d:,)]* ?[:-]? (?:fatal )?(?:error|ERROR)\b|^Type error: /,
);
const TEST = anyOf(
  // Bun, Jest, Vitest, Playwright and node:test.
  /^\(fail\) |^FAIL +\S.* > |^● (?!Console|Test suite failed|Validation|Deprecation)\S.* › |^✕ /,
  /^× .* \d+ms$|^✖ .* \([\d.]+ms\)$|^\d+\) (?:\[[\w -]+\] › )?\S+:\d+:\d+ › |^not ok /,
  // pytest, unittest, Go, Cargo and nextest.
  /^(?:FAILED|ERROR) \S+(?:::|\.py\b)|^\S+::\S+ (?:--- )?FAILED|^(?:FAIL|ERROR): \w+ \(|^--- FAIL: /,
  /^test \S+ .*\.\.\. FAILED|^FAIL \[ *[\d.]+s\] /,
);
/** An error that a program raised. Tests that pass print these too. */
const RAISED = anyOf(
  /^(?:Uncaught )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?: |^(?:error|ERROR|fatal|FATAL|fatal error|panic)(?:\[\w+\]| \w+\d)?: /,
  /^npm (?:ERR!|error) |^ERR_PNPM_\w+ |^E {3}\S|^thread '.*' .*panicked|^\S+_test\.go:\d+: |^CONFLICT \(|^! \[(?:remote )?rejected\]/,
  /^(?:\S+: (?:line \d+: )?\S+: command not found$|\S+ command not found: |[\w-]+(?:: error:| ERROR) )/,
);

/** Which check reports a fault. `raised` is any program's own error. */
export type FaultKind = "format" | "lint" | "compile" | "test" | "raised";

const KINDS = Object.entries({ format: FORMAT, lint: LINT, compile: COMPILE, test: TEST, raised: RAISED });

export function kindOfLine(line: string): FaultKind | undefined {
  return KINDS.find(([, form]) => form.test(line))?.[0] as FaultKind | undefined;
}

/** An error that follows a log's time stamp, or a person's own words. */
export const QUOTED_ERROR =
  /(?<![\w.])(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?:|\w+\.errors\.\w+:|ERROR:?|FATAL:?|fatal error:|panic:|error(?: TS\d+|\[E\d+\]):) .*/;

/** Words of a fault, wherever they stand. */
export const COMPLAINT = anyOf(
  /(?<![\w/-])(?:[Ee]rror|[Ee]xception|[Ff]ail(?:ed|ure|s)?|FAILED|[Ff]atal|[Cc]an(?:not|'t)|[Cc]ould(?:n't| not)|[Uu]nable to|[Nn]ot [Ff]ound|[Nn]o such|no matches|denied|refused|rejected|[Ii]nvalid|[Uu]nknown|[Uu]nexpected|undefined|[Mm]issing|timed out|[Ss]egmentation fault|already (?:in use|exists))(?![\w/-]|\.\w)/,
  /\bE(?:CONN[A-Z]+|ADDR[A-Z]+|NO[A-Z]{3,}|ACCES|PERM|EXIST|TIMEDOUT|PIPE|MFILE|BUSY|RESOLVE)\b/,
);

/** A tool's own word that the run failed, which does not say why. */
export const SUMS_UP_FAILURE = anyOf(
  /^(?:(?:Tests?|Test (?:Files|Suites)):? +|=+ )?[1-9]\d* (?:fail(?:ed|ing)?|errors?)(?:$|,| \||\s\(| in )|^[#ℹ] fail [1-9]/,
  /^test result: FAILED|^FAIL(?:$|\s+\S+(?:\s+[\d.(]+ ?m?s\)?| \[.*\])?$)|^(?:Found|error: found) [1-9]\d* errors?|^✖ \d+ problems? \([1-9]/,
  /^[×✖] Some (?:errors|warnings) were emitted|^error: (?:script ".*" (?:exited|was term)|could not (?:compile|apply)|aborting due|test failed, to|\d+ targets? failed|recipe .* failed)/,
  /^(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+) (?!.* not found$)|^husky - .* failed|^(?:\S+ )?ERROR:? +(?:task failed|run failed)|^make(?:\[\d+\])?: \*\*\*|^Exited with code [1-9]/,
  /^(?:Error: )?Process completed with exit code [1-9]|^npm (?:ERR!|error) Lifecycle|^error Command failed with exit code/,
);

/** A test runner's word that tests ran and passed. It counts only where no line tells of a failure. */
export const TESTS_PASSED = anyOf(
  /^(?:(?:Tests?|Test (?:Files|Suites)):? +(?:\d+ \w+, )*|=+ )?[1-9]\d* pass(?:ed|ing)\b|^0 fail$|^[#ℹ] fail 0|^test result: ok\. [1-9]/,
  /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))$|^(?:PASS|OK)$|^Summary .* [1-9]\d* passed|^All (?:\d+ )?tests passed/,
);
/** A test runner's word that it skipped all tests or found none, after which it still exits 0. */
export const NO_TESTS_RAN = anyOf(
  /\[no test(?:s to run| files)\]$|^test result: ok\. 0 passed|^No tests? (?:files )?found/,
  /^(?:Tests:? +|=+ )?\d+ (?:skipped|deselected)\b/,
);
/** A compiler's, bundler's or linter's word that it passed. */
export const CHECK_PASSED =
  /^Finished `?\w+`? (?:profile|\[)|^Checked \d+ files? in|^(?:✓ )?(?:built in|Compiled successfully)|^Found 0 errors|^All (?:checks passed|matched files use)|^Success: no issues|^\[\S+ (?:\S+ )?[\da-f]{7,}\] |^Tasks: +(\d+) successful, \1 total/;

/** Lines that every failure has, or that only look like one: stack frames, quoted source, passes, framing and bare assertions. */
export const BOILERPLATE = anyOf(
  /^(?:at (?!.*━)|File "|Traceback |throw |raise |assert |return |"""|E +[+?-] |\d+ ?[|│]|\d+: |[>|│$+-] |[✓✔√] |\(pass\)|ok |PASS|SUCCESS|\/\/|[{}"]|= (?:note|help)|(?:note|help|hint):)/,
  /^(?:(?:npm )?warn|Warning|WARN|(?:Error: )?Exit code|(?:Process|Command) (?:exited|failed) with|<(?:exited|shellId|tool_use_error)|failures:|Error Context:|For more information|\w+ ━|[=⎯─━-]{3,} (?!FAIL:)|⎯)/,
  /^npm (?:ERR!|error) (?:A complete log|path|workspace|location|command|code \d)|^(?:Tests?|Test (?:Files|Suites)|test result):? |^[#ℹ] (?:fail|pass)|^failureType:|^code: 'ERR_(?:TEST_FAILURE|ASSERTION)|^name: '|\b0 (?:errors?|fail)|\.\.\. ok$/,
  /^(?:[Ee]rror: )?expect\(\w*(?:\.fn\(\))?\)[.\w]+\([\w.]*\)(?: \/\/.*)?$|^assertion (?:`left [!=]= right` failed|failed: `\(left == right\)`)$|^error: failed to push some refs|^\S+ ERROR (?:Version:|Run with)/,
  // A row of `gh pr checks`.
  /\t(?:fail|pass|pending|skipping)\t/,
  // A field of a type or an object.
  /^error: (?:[\w.<>[\]| ]+|["'`].*["'`])[,;]$/,
);
