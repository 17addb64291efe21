import { type CommandStep, callsByProject, programCalls } from "@backtrail/activity";
import { ABSOLUTE } from "@backtrail/activity/digests";
import { createSignalDetector } from "@backtrail/cooccurrence";
import type { Config } from "@backtrail/schema/log";
import type { ActivityStore, Procedures, SessionUpdate } from "@backtrail/store/projections";
import type { TaskOptions } from "../../core/options/task.js";
import { routineRunsOf, type Work } from "./routine-runs.js";

const DIGESTS_AT_ONCE = 1000;
/** Raise this when the built-in catalogue changes. */
const CATALOGUE_VERSION = 6;

export type Detector = ReturnType<typeof createSignalDetector>;

/** The built-in signals and those of config.json, which has checked them. */
export function detectorFor({ signals }: Pick<Config, "signals">): Detector {
  const own = Object.entries(signals).map(([name, pattern]) => [
    name,
    new RegExp(pattern.replace(/^\(\?i\)/, ""), "im"),
  ]);
  return createSignalDetector(Object.fromEntries(own));
}

const catalogueOf = ({ signals }: Config) => JSON.stringify([CATALOGUE_VERSION, signals]);

export function proceduresOf(work: Work, detect: Detector): Procedures {
  return { signals: firingsOf(work, detect), routines: routineRunsOf(work) };
}

/** Saves digests that come with their signals, so that {@link followSignals} need not look at them. */
export function saveWithSignals(store: ActivityStore, config: Config, update: SessionUpdate): void {
  if (store.lastDigest() === 0) store.setValue("catalogue", catalogueOf(config));
  const isCurrent = store.value("catalogue") === catalogueOf(config) && !lacksSignals(store);
  store.saveSession(update);
  if (isCurrent) store.setValue("lastSignaled", store.lastDigest());
}

/**
 * Finds the signals and routine commands of the digests that lack them, or of all once the catalogue has changed.
 *
 * @param most - With more digests than this to look at, it does nothing.
 */
export function followSignals(store: ActivityStore, config: Config, task: TaskOptions, most: number): void {
  const catalogue = catalogueOf(config);
  const from = store.value("catalogue") === catalogue ? (store.value<number>("lastSignaled") ?? 0) : 0;
  const end = store.lastDigest();
  if (from >= end || end - from > most) return;
  const detect = detectorFor(config);
  if (from === 0) store.clearSignals();
  for (let last = from; last < end; ) {
    task.signal?.throwIfAborted();
    const digests = store.digestsAfter(last, DIGESTS_AT_ONCE);
    for (const digest of digests)
      store.addProcedures(digest.id, digest.sessionId, proceduresOf(digest, detect));
    last = digests.at(-1)?.id ?? end;
    store.setValue("catalogue", catalogue);
    store.setValue("lastSignaled", last);
    store.commit();
    task.onProgress?.({ phase: "finding signals", done: last - from, total: end - from });
  }
}

export function lacksSignals(store: ActivityStore): boolean {
  return (store.value<number>("lastSignaled") ?? 0) < store.lastDigest();
}

/** A command as the detector takes it. Of one that was too long to keep whole, the kept calls stand in. */
export function splitCommand(step: Pick<CommandStep, "command" | "calls">) {
  const command = step.calls ?? step.command;
  return { command, calls: programCalls(command) };
}

/** A digest's commands, each with only the calls that ran in its project. */
export function ownCommands(work: Work): CommandStep[] {
  return work.commands.map((step) => {
    const split = callsByProject(step, work);
    return split ? { ...step, calls: split.own.join("; ") } : step;
  });
}

function firingsOf(work: Work, detect: Detector) {
  const [commands, { changes }] = [ownCommands(work), work];
  const files = changes.flatMap(({ path }) => (ABSOLUTE.test(path) ? [] : { file: path }));
  const firings = detect([...commands.map(splitCommand), ...files]);
  if (firings.length === 0) return [];
  const succeededAt = new Map<string, number>();
  for (const command of commands) {
    if (command.ok)
      for (const { signal } of detect([splitCommand(command)])) succeededAt.set(signal, command.time ?? 0);
  }
  return firings.map((firing) => ({ ...firing, succeededAt: succeededAt.get(firing.signal) ?? null }));
}
