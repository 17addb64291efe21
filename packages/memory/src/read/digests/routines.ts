import { ROUTINE_KINDS } from "@backtrail/cooccurrence";
import type { ActivityStore, RoutineRun } from "@backtrail/store/projections";

const MOST_OF_A_KIND = 3;
/** A command that was last used this long before the latest of its kind has probably been replaced. */
const LIFE_MS = 30 * 86_400_000;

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
