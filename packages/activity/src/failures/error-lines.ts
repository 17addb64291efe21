import { cut } from "@backtrail/ranking";
import { comparableLine } from "../calls/edits.js";
import {
  BIOME,
  BOILERPLATE,
  CHECK_PASSED,
  COMPLAINT,
  type FaultKind,
  kindOfLine,
  QUOTED_ERROR,
  SUMS_UP_FAILURE,
  TESTS_PASSED,
} from "./forms.js";
import { LINE_LENGTH, linesOf } from "./lines.js";
import { isTelling, signatureOf } from "./signature.js";

const MOST_OF_A_KIND = 8;
const MOST_COMPLAINTS = 3;
/** A program that fails says why at its end. */
const LAST_LINES = 12;
/** How many lines below an error its place may stand. */
const PLACE_WITHIN = 8;
const SOURCE_FILE =
  /(?<![\w@./\\-])((?:[A-Z]:)?[\w@./\\-]*\w\.(?:[cm]?[jt]sx?|jsonc?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|[ch]|php|sh|sql|ya?ml|toml|md|css|vue|svelte))(?![\w/])/;
const FOREIGN = /node_modules|site-packages|\.cargo[\\/]|^\/rustc/;
/** The line above a file's results, as Bun, Jest and ESLint write it. */
const FILE_HEADING = /^(?:FAIL +)?(\S+\.\w{1,4}):?(?: \(.*\))?$/;
const PLACE = /^(?:--> |at |❯ )/;
/** Most lines of a long output are these, so they are passed over before any costlier pattern. */
const PROGRESS = /^(?:\(pass\)|Compiling|Checking|Download(?:ed|ing)|at) (?!.*━)/;

/** A line that says what went wrong. */
export interface Fault {
  line: string;
  kind: FaultKind;
  /** The file that the output places it in, as printed. */
  file?: string;
  /** The line of code that the output points at. */
  source?: string;
}

/** What an output says of its run. */
export interface Report {
  /** The plainest first. */
  faults: Fault[];
  /** A compiler, linter or runner says that the run failed. A raised error alone does not show that. */
  hasFailed: boolean;
  /** What it says has passed. */
  passed?: "tests" | "check";
  lines: string[];
}

export function reportOf(output: string): Report {
  const lines = linesOf(output);
  const faults: Fault[] = [];
  let [hasFailed, passed, heading]: [boolean, Report["passed"], string?] = [false, undefined];
  /** Bun prints a test's errors above its result, so those from here on belong to the next one. */
  let pending = 0;
  for (const [at, line] of lines.entries()) {
    if (PROGRESS.test(line)) {
      if (line.startsWith("(pass)")) faults.length = pending;
      continue;
    }
    const named = FILE_HEADING.exec(line)?.[1];
    if (named) [heading, pending] = [named, faults.length];
    // Bun repeats the failed tests at the end, under no file.
    if (/^\d+ tests? failed:$/.test(line)) heading = undefined;
    if (SUMS_UP_FAILURE.test(line)) hasFailed = true;
    else if (TESTS_PASSED.test(line)) passed = "tests";
    else if (CHECK_PASSED.test(line)) passed ??= "check";
    else {
      const fault = faultAt(lines, at, heading);
      if (fault) faults.push(fault);
      if (fault && fault.kind !== "raised") pending = faults.length;
    }
  }
  // A linter also prints warnings that fail nothing.
  hasFailed ||= faults.some(({ kind }) => kind !== "raised" && (kind !== "lint" || !passed));
  return { faults: distinct(faults), hasFailed, passed, lines };
}

function faultAt(lines: readonly string[], at: number, heading?: string): Fault | undefined {
  const [above = "", text = "", below = ""] = [lines[at - 1], lines[at], lines[at + 1]];
  // Biome's message stands below its heading, and rustc's place below its message.
  const isMessage = /^[×✖!] /.test(text) && BIOME.test(above);
  const own = isMessage ? kindOfLine(above) : kindOfLine(text);
  const isOfClippy = () =>
    lines.slice(at, at + 3 * PLACE_WITHIN).some((each) => /^= \w+: .*clippy/.test(each));
  const kind = own === "raised" && below.startsWith("--> ") ? (isOfClippy() ? "lint" : "compile") : own;
  const quoted = kind || !/rror|xception|ERROR|FATAL|panic/.test(text) ? null : QUOTED_ERROR.exec(text)?.[0];
  if ((!kind && !quoted) || BOILERPLATE.test(text)) return undefined;
  const line = / panicked at \S+:$/.test(text) ? cut(`${text} ${below}`, LINE_LENGTH) : (quoted ?? text);
  const place = () => lines.slice(at + 1, at + PLACE_WITHIN).find((each) => PLACE.test(each) && fileIn(each));
  const isListed = kind === "test" || /^\d+:\d+ /.test(text);
  const file = isListed
    ? (fileIn(text.startsWith("(fail)") ? "" : text) ?? heading)
    : below.startsWith("--> ")
      ? fileIn(below)
      : (fileIn(isMessage ? above : text) ?? fileIn(place()));
  const source = own === "test" || !file ? undefined : sourceAt(lines, at);
  return {
    line,
    kind: kind ?? kindOfLine(line) ?? "raised",
    ...(file && { file }),
    ...(source && { source }),
  };
}

/**
 * Biome and Jest mark the line with `>`. rustc and tsc quote it alone, right below the place. Node and Bun underline
 * it above the error, where a bare `throw` tells nothing of the cause.
 */
function sourceAt(lines: readonly string[], at: number): string | undefined {
  const below = lines.slice(at + 1, at + PLACE_WITHIN);
  const [code = "", carets = ""] = lines
    .slice(Math.max(0, at - 3), at)
    .filter(Boolean)
    .slice(-2);
  const underlined = /^\^+$/.test(carets) && !/\bthrow \w+;/.test(code) ? code : undefined;
  const marked = below.find((line) => /^> \d+ [|│] /.test(line));
  const quoted =
    marked ?? (below[0]?.startsWith("--> ") ? below.find((line) => /^\d+ +\| /.test(line)) : undefined);
  const source = comparableLine(
    quoted?.replace(/^[^|│]*[|│][ /|]*/, "") ?? underlined?.replace(/^\d+ \| /, "") ?? "",
  );
  return source.length > 8 ? source : undefined;
}

export function fileIn(line = ""): string | undefined {
  const file = SOURCE_FILE.exec(line)?.[1];
  return file && !FOREIGN.test(file) ? file.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, "") : undefined;
}

/** Each fault once for each file. Among raised errors the last count, since a run's noise comes before its end. */
function distinct(faults: readonly Fault[]): Fault[] {
  const known = new Map<string, Fault>();
  const seen = new Set<string>();
  for (const fault of faults) {
    if (seen.has(fault.line) && !fault.file) continue;
    seen.add(fault.line);
    const signature = signatureOf(fault.line);
    const key = `${signature} ${fault.file}`;
    if (isTelling(signature) && !known.has(key)) known.set(key, fault);
  }
  const of = (...kinds: FaultKind[]) => [...known.values()].filter(({ kind }) => kinds.includes(kind));
  const raised = of("raised");
  if (raised.length > MOST_OF_A_KIND) raised.splice(2, raised.length - MOST_OF_A_KIND);
  const checks = [of("compile"), of("lint"), of("format")].flatMap((each) => each.slice(0, MOST_OF_A_KIND));
  return [...checks, ...raised, ...of("test").slice(0, MOST_OF_A_KIND)];
}

/**
 * The faults of a run that failed. Where no line has a known form, those that complain serve.
 *
 * @param orLast - Whether the last line serves when none does.
 */
export function faultsOf({ faults, lines, hasFailed }: Report, orLast: boolean): Fault[] {
  // Where a tool only sums up, its errors were cut off, and what is left is noise.
  if (faults.length > 0 || hasFailed) return faults;
  const said = lines.slice(-LAST_LINES).filter((line) => !BOILERPLATE.test(line));
  const complaints = said
    .filter((line) => COMPLAINT.test(line) && !/[;{]$/.test(line))
    .slice(0, MOST_COMPLAINTS);
  const isBrief = orLast && said.length <= MOST_COMPLAINTS;
  const meant = complaints.length > 0 || !isBrief ? complaints : said.slice(-1);
  return distinct(meant.map((line) => ({ line, kind: "raised" })));
}

/** The errors that stand in a log or a prompt, where a word such as "failed" says too little. */
export function statedFaults(text: string): Fault[] {
  return /error|exception|fatal|panic|fail|ERR[!_]|━|●/i.test(text) ? reportOf(text).faults : [];
}

/**
 * The lines of a failure's output that say what went wrong, the plainest first.
 *
 * @param orLast - Whether the last line serves when none does.
 */
export function errorLines(output: string, orLast = true): string[] {
  return faultsOf(reportOf(output), orLast).map(({ line }) => line);
}
