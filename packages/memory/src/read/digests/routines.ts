import { posix } from "node:path";
import { projectPaths, standaloneCalls } from "@backtrail/activity";
import { ABSOLUTE, type Digest } from "@backtrail/activity/digests";
import { ROUTINE_KINDS, routineOf } from "@backtrail/cooccurrence";
import type { ActivityStore, RoutineRun } from "@backtrail/store/projections";
import { shellWord } from "../../core/text/format.js";

const LONGEST_COMMAND = 300;
const MOST_OF_A_KIND = 3;
/** A command that was last used this long before the latest of its kind has probably been replaced. */
const LIFE_MS = 30 * 86_400_000;

/** The routine commands that succeeded in a digest, each as it would be typed at the top of the project. */
export function routineRunsOf(digest: Digest): RoutineRun[] {
  const { commands, cwd, root } = digest;
  let nameOf: ReturnType<typeof projectPaths> | undefined;
  // Claude Code's shell stays where a `cd` took it, so the folder of the commands after one is not known.
  const keepsFolder = digest.kind === "turn" && digest.provider === "claude";
  const leftAt = keepsFolder ? commands.findIndex(({ directory }) => directory.startsWith(`${cwd}/`)) : -1;
  const successes = commands.filter(
    ({ ok, calls, directory }, at) =>
      ok && calls === undefined && !(leftAt >= 0 && at > leftAt && directory === cwd),
  );
  return successes.flatMap(({ command: script, directory: start, proof, time, ref }) =>
    standaloneCalls(script).flatMap(({ command, call, directory }) => {
      const routine = routineOf(call);
      if (!routine || command.length > LONGEST_COMMAND) return [];
      // A pipe hides the exit code of a test run, which then counts only if it reported a pass.
      if (routine.kind.endsWith("test") && script.includes("|") && !proof) return [];
      nameOf ??= projectPaths(cwd, root);
      // Only files have names in a project, so the folder is that of one.
      const folder = posix.dirname(nameOf(posix.join(ABSOLUTE.test(directory) ? "" : start, directory, "_")));
      if (ABSOLUTE.test(folder)) return [];
      const whole = folder === "." ? command : `cd ${shellWord(folder)} && ${command}`;
      return { ...routine, command: whole, directory: root || cwd, time, ref };
    }),
  );
}

/**
 * How a project is tested, linted, built and run: a few commands of each kind, the most usual first. One that names
 * single files or tests is given only where the kind has no other, and then the latest.
 *
 * @param projects - The project's rows in the store.
 */
export function routinesOf(
  store: ActivityStore,
  projects: readonly number[],
): (RoutineRun & { sessions: number })[] {
  const all = store.routinesOf(projects);
  return ROUTINE_KINDS.flatMap((kind) => {
    const runs = all.filter((run) => run.kind === kind);
    const [latest, ...earlier] = runs.filter(({ isPartial }) => !isPartial);
    if (!latest) return runs.slice(0, 1);
    const bySessions = (a: typeof latest, b: typeof latest) => b.sessions - a.sessions;
    const usual = earlier.filter(({ time }) => (latest.time ?? 0) - (time ?? 0) < LIFE_MS).sort(bySessions);
    return [latest, ...usual.slice(0, MOST_OF_A_KIND - 1)].sort(bySessions);
  });
}
