import { posix } from "node:path";
import { callsByProject, projectPaths, standaloneCalls } from "@backtrail/activity";
import { ABSOLUTE, type Digest } from "@backtrail/activity/digests";
import { routineOf } from "@backtrail/cooccurrence";
import type { RoutineRun } from "@backtrail/store/projections";
import { shellWord } from "../../core/text/format.js";

const LONGEST_COMMAND = 300;

/** The steps of a digest, and where they were taken. A logged event has no `provider`. */
export type Work = Pick<Digest, "commands" | "changes" | "cwd" | "root"> & { provider?: string };

/** The routine commands that succeeded in a digest, each as it would be typed at the top of the project. */
export function routineRunsOf({ commands, cwd, root, provider }: Work): RoutineRun[] {
  let nameOf: ReturnType<typeof projectPaths> | undefined;
  // Claude Code's shell stays where a `cd` took it, so the folder of the commands after one is not known.
  const keepsFolder = provider === "claude";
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
      const split = callsByProject({ command: script, directory: start }, { cwd, root });
      if (split && !split.own.some((each) => command.endsWith(each) || each.endsWith(command))) return [];
      nameOf ??= projectPaths(cwd, root);
      // Only files have names in a project, so the folder is that of one.
      const folder = posix.dirname(nameOf(posix.join(ABSOLUTE.test(directory) ? "" : start, directory, "_")));
      if (ABSOLUTE.test(folder)) return [];
      const whole = folder === "." ? command : `cd ${shellWord(folder)} && ${command}`;
      return { ...routine, command: whole, directory: root || cwd, time, ref };
    }),
  );
}
