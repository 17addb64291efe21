import { BIOME } from "./forms.js";
import { bareLine } from "./lines.js";

/** A signature with fewer letters, such as `error`, would join failures that have nothing in common. */
const LEAST_LETTERS = 8;
/** What marks a failed test, and how long it took. People paste a test's name with or without them. */
const TEST_FRAME =
  /^(?:\(fail\)|FAIL(?:ED)?|--- FAIL:|test(?= \S+ \.\.\.)) +| +(?:[[(][\d.]+ ?m?s[\])]|(?:\.\.\.|---) FAILED)$/g;

/** Go joins a test and its cases with slashes, as if they were a path. */
const GO_SUBTEST = /^Test[A-Z_]\w*\/\S+$/;

/** Which module is missing is the whole message, so its name stays. */
const MODULE = /(?<=\b(?:find module|resolve|resolve import) ')[^']+(?=')/;
/** Words that any failure has. */
const COMMON_WORDS =
  /<\w+>|\b(?:errors?|fatal|fail(?:ed|ure|s)?|exit(?:ed)?|status|code|non-zero|with|in|at|an?|the|some|of|to|for|occurred|task|job|step|build|run|tests?|e2e|lint|checks?|script|command|process|program)\b/g;

/** The name of a test in Go or Python, which tells it from others however short it is. */
const TEST_NAME = /(?:^|::)test(?!(?:ing|ed)\b)_?[a-z]{2}/;

/** Whether a signature says enough to tell one failure from another, as `task failed` does not. */
export function isTelling(signature: string): boolean {
  if (TEST_NAME.test(signature)) return true;
  const letters = (pattern: RegExp) => signature.replace(pattern, "").replace(/\P{L}/gu, "").length;
  return letters(/<\w+>/g) >= LEAST_LETTERS && letters(COMMON_WORDS) >= 3;
}

/** A line with what varies between two runs of one fault taken out: prefixes, paths, numbers and ids. Codes like `TS2345` stay. */
export function signatureOf(line: string): string {
  const bare = bareLine(line);
  const rule = BIOME.exec(bare)?.[1];
  if (rule) return `biome ${rule.toLowerCase()}`;
  if (/^Diff in \S+\.rs\b/.test(bare)) return "rustfmt diff";
  return bare
    .replace(TEST_FRAME, "")
    .replace(GO_SUBTEST, (name) => name.replaceAll("/", " › "))
    .replace(/^(thread '.*') \(\d+\)/, "$1")
    .toLowerCase()
    .replace(/[‘’“”"`]/g, "'")
    .replace(MODULE, (name) =>
      name.replace(/^(?:[.~]*|[a-z]:)[\\/](?:.*[\\/])?|\.\w+$/g, "").replace(/^(?!@)(.*)\//, "$1 "),
    )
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
