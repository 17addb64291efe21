import { countShared, givesCause, sentencesOf, termsOf } from "@backtrail/ranking";
import type { TurnDigest } from "../digests/model.js";
import type { Episode } from "../failures/episode.js";
import { isMisuse, mayMend } from "../failures/remedy.js";
import { corrects } from "../failures/reruns.js";
import { type FailureHistory, latestEpisodes } from "../failures/search.js";
import { isSameFile, speaksOf, type Trouble, troublesOf } from "../failures/trouble.js";
import type { Outcome } from "../git/judge.js";
import { actingCalls, programCalls } from "../shell/calls.js";
import type { ShownFaults } from "./ended.js";
import { type Hint, hintOf, type Phrase } from "./hint.js";

/** So many of the latest turns with an error are followed, which bounds the time for one that showed hundreds of times. */
const FOLLOWED = 12;
/** A call's result and some thinking stand between it and the next reply. */
const STEPS_TO_REPORT = 3;
const LONGEST_PATH = 60;
/** Two longer calls would be cut before the place where they differ. */
const LONGEST_CALL = 80;

type Fix = Episode<TurnDigest>;

/** The earlier failures with the first of some errors that were seen to be fixed, and not rewound. The latest come first. */
export function fixesOf<Filter>(history: FailureHistory<Filter>, filter: Filter, faults: ShownFaults): Fix[] {
  const [trouble] = troublesOf(faults);
  return (trouble ? latestEpisodes(history, trouble, filter, FOLLOWED) : []).filter(
    ({ status, turn, last }) => status === "fixed" && !turn.abandoned && !last.abandoned,
  );
}

/** Of such fixes, those that can be applied to the failure at hand, the most telling first. */
export function fixesToOffer(fixes: readonly Fix[], faults: ShownFaults): Fix[] {
  const [trouble] = troublesOf(faults);
  if (!trouble) return [];
  const asked = termsOf(faults.command ?? "");
  const worth = (fix: Fix) =>
    Number(isInFileOf(fix, trouble) && fix.changes.length > 0) * 4 +
    Number(fix.changes.length === 0) * 2 +
    Number(diagnosisIn(fix) !== undefined) +
    countShared(asked, termsOf(fix.command?.command ?? "")) / (asked.size + 1) -
    remedyIn(fix).length / 200;
  return fixes
    .filter((fix) => carriesOver(fix, trouble, faults.command))
    .map((fix) => ({ fix, worth: worth(fix) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ fix }) => fix);
}

const isInFileOf = ({ file }: Fix, trouble: Trouble) =>
  file !== undefined && trouble.file !== undefined && isSameFile(file, trouble.file);

/** One signature can have many causes: "mismatched types" in another line is another error. */
function carriesOver(fix: Fix, trouble: Trouble, command = ""): boolean {
  if (fix.changes.length === 0) {
    if (!isMisuse(trouble) || command === "") return true;
    const programs = (script = "") => actingCalls(script).map((call) => call.split(" ", 1)[0]);
    const isSameProgram = programs(fix.command?.command).some((name) => programs(command).includes(name));
    return isSameProgram && remedyIn(fix) !== command;
  }
  const { file = "" } = fix;
  const isLocal = fix.changes.some(({ path }) => isSameFile(path, file));
  const isHere = isInFileOf(fix, trouble);
  const isSameCode = trouble.source !== undefined && trouble.source === troubleOf(fix)?.source;
  const isNamed = /'[^']{2,}'/.test(trouble.signature);
  switch (trouble.kind) {
    case "format":
      return isHere && !isLocal;
    case "lint":
      // A diagnosis that names other code would mislead.
      return isSameCode || isNamed || (fix.diagnosis !== null && !/`|[a-z][A-Z_]/.test(fix.diagnosis.text));
    case "compile":
      return isSameCode || isNamed;
    default:
      return isHere || isSameCode || !isLocal || trouble.file === undefined;
  }
}

function troubleOf({ command, turn, error }: Fix): Trouble | undefined {
  return troublesOf(command ?? turn).find(({ line }) => line === error);
}

/** Of a script that mended an error, the call that did it. Empty when an edit did. */
function remedyIn(fix: Fix): string {
  const [step, trouble, failed] = [fix.commands.at(-1), troubleOf(fix), fix.command];
  if (!step || !trouble) return "";
  const calls = programCalls(step.calls ?? step.command);
  const mends = (command: string) => {
    const alone = { ...step, command, calls: undefined };
    return failed && isMisuse(trouble)
      ? corrects(alone, failed) && !programCalls(failed.command).includes(command)
      : mayMend(alone, trouble, fix.diagnosis?.text);
  };
  return (calls.length > 1 && calls.find(mends)) || step.command.replace(/ 2>&1$/, "");
}

function withoutFile(call: string, file: string | undefined): string {
  const words = call.split(" ");
  return words.filter((word) => !file || !isSameFile(word.replace(/^\.\//, ""), file)).join(" ");
}

/** What the agent made of the error, from the first sentence that speaks of it. A formatter's complaint needs none. */
function diagnosisIn(fix: Fix): string | undefined {
  const [text, trouble] = [fix.diagnosis?.text ?? closingWordsOf(fix), troubleOf(fix)];
  if (!text || !trouble || (trouble.kind === "format" && fix.changes.length === 0)) return undefined;
  const sentences = sentencesOf(text);
  const terms = termsOf(trouble.signature);
  const first = sentences.findIndex(
    (each) => countShared(termsOf(each), terms) > 1 || (!isMisuse(trouble) && speaksOf(each, trouble)),
  );
  // A wrong call is often put right in passing, while the agent talks of its real work.
  return first < 0 && isMisuse(trouble) ? undefined : sentences.slice(Math.max(0, first)).join(" ");
}

/** An agent may name the cause only in its report, right after the run that passed. */
function closingWordsOf({ last, passed, changes }: Fix): string | undefined {
  if (!passed || changes.length === 0 || !last.commands.includes(passed)) return undefined;
  const report = last.remarks?.find(
    ({ step }) => step > passed.step && step <= passed.step + STEPS_TO_REPORT,
  );
  return sentencesOf(report?.text ?? "").find((each) => givesCause(each) || /\bcaused?\b/i.test(each));
}

/** Words a fix: the change, whether that held, and what the agent made of the error. */
export function fixHint(
  kind: "failures" | "prompts",
  fix: Fix,
  held: Outcome["status"] | undefined,
  ref: string,
): Hint {
  const { changes, commands, last } = fix;
  const shortPath = (path: string) =>
    path.length > LONGEST_PATH ? path.split("/").slice(-2).join("/") : path;
  const files = [...new Set(changes.map(({ path }) => shortPath(path)))];
  const [remedy, diagnosis, trouble] = [remedyIn(fix), diagnosisIn(fix), troubleOf(fix)];
  const line = files.length === 1 ? changes.at(-1)?.added?.[0] : undefined;
  const isLikeRemedy = (call: string) => call.includes(remedy.split(" ", 2).join(" "));
  const wrong =
    trouble && isMisuse(trouble) ? programCalls(fix.command?.command ?? "").find(isLikeRemedy) : undefined;
  // A formatter's call is to be made on the file at hand, and not on the earlier one.
  const forAnyFile = trouble?.kind === "format" ? withoutFile(remedy, fix.file) : remedy;
  const phrases: (Phrase | false)[] = [
    trouble?.kind === "lint" ? ["This lint error was fixed before."] : ["This error was fixed before."],
    diagnosis !== undefined && ["Diagnosis:", diagnosis],
    files.length > 0 && ["Changed", files.slice(-2).join(", ")],
    line !== undefined && ["to have", line],
    held !== undefined && held !== "unknown" && [`(${held})`],
    remedy !== "" && [wrong ? "What worked was" : "Ran", forAnyFile],
    forAnyFile !== remedy && ["on the file"],
    remedy !== "" && wrong !== undefined && wrong.length <= LONGEST_CALL && ["in place of", wrong],
  ];
  const time = (changes.at(-1) ?? commands.at(-1))?.time ?? last.time ?? 0;
  const place = { ref, sessionId: last.sessionId, time };
  return hintOf(
    { kind, key: `failure ${trouble?.signature}`, quote: diagnosis ?? "", ...place },
    phrases.filter((phrase) => phrase !== false),
  );
}
