import { cut, printable } from "@backtrail/ranking";

const MOST_ERRORS = 6;
const LINE_LENGTH = 300;
/** Of a longer output, this much of the start and of the end is read. */
const EDGE = 24_000;
/** A signature with fewer letters, such as `error`, would join failures that have nothing in common. */
const LEAST_LETTERS = 8;

/** How compilers, runtimes, test runners and shells begin the line that names a fault. */
const VERDICT =
  /^(?:[\w.$]*(?:Error|Exception)(?: \[\w+\])?:|(?:error|ERROR|fatal|FATAL|fatal error|panic)(?:\[\w+\]| \w+\d)?:|npm (?:ERR!|error) |E {3}\S|FAIL(?:ED)?[ :]|--- FAIL|not ok |thread '.*' panicked|make(?:\[\d+\])?: \*\*\*)|^\S+[:(]\d+[\d:,)]* ?[:-]? (?:fatal )?error\b|^\S+: (?:line \d+: )?\S+: command not found$/;
/** A line that names a failed test, but does not say why it failed. */
const NAMES_TEST = /^(?:--- )?FAIL|^not ok| FAILED\b/;
/** An error that follows a log's time stamp, or a person's own words. */
const QUOTED_ERROR =
  /(?<![\w.])(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?:|\w+\.errors\.\w+:|ERROR:?|FATAL:?|fatal error:|panic:) .*/;
/** Words of a fault, wherever they stand. */
const COMPLAINT =
  /(?:error|exception)(?![\w/-]|\.\w)|(?<![\w/-])(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|cannot|can't|couldn't|could not|unable to|not found|no such|denied|refused|rejected|invalid|unknown|unexpected|undefined|missing|timed out|conflict|segmentation fault|already (?:in use|exists))(?![\w/-])|^\S+(?::\d+|_test\.go):\d+: \S/i;
const ERRNO = /\bE(?!RROR|XIT)[A-Z]{4,}\b/;
/** Stack frames, quoted source, passes, totals and the client's own framing: every failure has them. */
const BOILERPLATE =
  /^(?:at |File "|Traceback |throw |raise |assert |"""|E +[+?-] |\d+ ?[|:] |[>|] |[✓✔√] |ok |PASS|(?:npm )?warn|Warning|(?:Error: )?Exit code|(?:Process|Command) (?:exited|failed) with|<(?:exited|shellId)|npm (?:ERR!|error) (?:A complete log|path|workspace|location|command|Lifecycle|code \d)|(?:Tests?|Test (?:Files|Suites)|test result):? |[#ℹ] (?:fail|pass)|failureType:|code: 'ERR_(?:TEST_FAILURE|ASSERTION)|name: '|[=⎯─-]{3,} (?!FAIL:)|⎯|Found \d+ errors?|\d+ (?:failed|failing|errors?)\b|error: could not compile|error: aborting due)|\b0 (?:errors?|fail)/i;

/** The first line of a Rust panic, whose message is on the next line. */
const RUST_PANIC = /( panicked at \S+:)\n/g;

function linesOf(output: string): string[] {
  const read = output.length > EDGE * 2 ? `${output.slice(0, EDGE)}\n${output.slice(-EDGE)}` : output;
  return printable(read)
    .replace(RUST_PANIC, "$1 ")
    .split("\n")
    .map((line) => cut(line.trim(), LINE_LENGTH))
    .filter((line) => line !== "" && !BOILERPLATE.test(line));
}

/** Whether output states a fault so plainly that it outweighs an exit code of 0. */
export function statesFailure(output: string): boolean {
  return linesOf(output).some((line) => VERDICT.test(line));
}

/** The errors that stand in a log or a prompt, where a word such as "failed" says too little. */
export function statedErrors(text: string): string[] {
  if (!/error|exception|fatal|panic|fail|ERR!/i.test(text)) return [];
  return distinct(
    linesOf(text).flatMap((line) => (VERDICT.test(line) ? line : (QUOTED_ERROR.exec(line)?.[0] ?? []))),
  );
}

/**
 * The lines of a failure's output that say what went wrong, the plainest first.
 *
 * @param orLast - Whether the last line serves when none does.
 */
export function errorLines(output: string, orLast = true): string[] {
  const lines = linesOf(output);
  const named = [
    ...lines.filter((line) => (VERDICT.test(line) || QUOTED_ERROR.test(line)) && !NAMES_TEST.test(line)),
    ...lines.filter((line) => VERDICT.test(line) || COMPLAINT.test(line) || ERRNO.test(line)),
  ];
  return distinct(named.length > 0 || !orLast ? named : lines.slice(-1));
}

function distinct(lines: readonly string[]): string[] {
  const bySignature = new Map<string, string>();
  for (const line of new Set(lines)) {
    const signature = signatureOf(line);
    if (isTelling(signature) && !bySignature.has(signature)) bySignature.set(signature, line);
    if (bySignature.size === MOST_ERRORS) break;
  }
  return [...bySignature.values()];
}

export function isTelling(signature: string): boolean {
  return signature.replace(/<\w+>|\P{L}/gu, "").length >= LEAST_LETTERS;
}

/** A line with what varies between two runs of one fault taken out: paths, numbers and ids. Codes like `TS2345` stay. */
export function signatureOf(line: string): string {
  return cut(line, LINE_LENGTH)
    .toLowerCase()
    .replace(/[‘’“”"`]/g, "'")
    .replace(/\b(https?:\/\/[^\s/:']+)[^\s']*/g, (_, site: string) => site.replace("://", " "))
    .replace(/(?:\b[a-z]:(?=[\\/])|\bfile:)?[^\s'()[\]<>,;:=]+/g, (word) => (isPath(word) ? "<path>" : word))
    .replace(
      /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=[a-f]*\d)[\da-f]{7,}\b/g,
      "<n>",
    )
    .replace(/(?<![a-z\d])(?=(?:[a-z]*\d){3})[a-z\d]{12,}/g, "<n>")
    .replace(/\d{4}-\d\d-\d\dt[\d:.]+z?|(?<![a-z\d])(?:::)?\d+(?:[.,:]\d+)*(?:m?s\b)?/g, "<n>")
    .replace(/<path>(?::<n>|\(<n>\))/g, "<path>")
    .replace(/\s+/g, " ")
    .replace(LEAD_IN, "")
    .replace(/(?<![\s.:])[\s.:]+$/, "");
}

/** The prefix of an error message, such as a path or "Error:". People often leave it out when they paste an error. */
const LEAD_IN = /^(?:[^\p{L}<]|<path>|<n>|(?:e|error|uncaught)(?=[ :]))+/u;

const FILE_NAME =
  /[\w-]\.(?:[cm]?[jt]sx?|json|py|rb|go|rs|java|kt|swift|cs|cpp|cc|[ch]|php|sh|sql|ya?ml|toml|md|txt|log|lock|css|html|vue)\.?$/;

/** A package such as `@acme/ui` is no path: which one is missing is the whole message. */
function isPath(word: string): boolean {
  return !word.startsWith("@") && (/[\\/]/.test(word) || FILE_NAME.test(word));
}
