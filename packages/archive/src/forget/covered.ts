import { type Tombstone, Tombstones } from "@backtrail/schema/log";
import type { DataFolder } from "../folder/data-folder.js";
import { heldSessions } from "../folder/sessions.js";
import { counted } from "../task.js";
import { prepareTombstone, storeTombstone } from "./tombstone-records.js";

/**
 * Names the sessions that a forgotten project or period covers, and that the forgetting machine never saw.
 * The index must be up to date. Returns whether there were any; a refresh then removes their forgotten turns.
 */
export function forgetCovered(folder: DataFolder, signal: AbortSignal | undefined): Promise<boolean> {
  return folder.owner.exclusively(signal, () => {
    const tombstones = Tombstones.read(folder.env);
    if (!tombstones.list.some(({ projects, before }) => projects || before)) return false;
    const held = heldSessions(folder);
    const byLimit = new Map<number, typeof held>();
    for (const session of held) {
      const { sessionId } = session;
      const until = Math.max(...tombstones.rulesFor(session).map((rule) => rule.until));
      const applied = Math.max(...tombstones.cutoffsOf({ sessionId }).map((cutoff) => cutoff.until));
      if (until > applied && !tombstones.covers({ sessionId }))
        byLimit.set(until, [...(byLimit.get(until) ?? []), session]);
    }
    for (const [until, named] of byLimit)
      storeTombstone(folder, prepareTombstone(folder, held, named, { until: new Date(until).toISOString() }));
    return byLimit.size > 0;
  });
}

/** Warns of sessions that these tombstones would cover if all clocks could be trusted. */
export function keptForClocks(folder: DataFolder, arrived: readonly Tombstone[]): string[] {
  const literal = Tombstones.withoutMargin(arrived.filter(({ projects, before }) => projects || before));
  if (literal.list.length === 0) return [];
  const ids = heldSessions(folder).flatMap((session) =>
    literal.covers(session) && !literal.names(session.sessionId) ? session.sessionId : [],
  );
  if (ids.length === 0) return [];
  return [
    `Kept ${counted(ids.length, "session")} of a project or period that another machine forgot: ${ids.slice(0, 10).join(", ")}. That machine had not seen this work, which is within a day of its \`forget\` and so may be later. To remove it too, run the same \`backtrail forget\` here.`,
  ];
}
