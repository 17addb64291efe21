import { resolve } from "node:path";
import { DRAFT } from "@backtrail/schema/files";
import { exclusionsOf, machineOf, Tombstones } from "@backtrail/schema/log";
import { AUDIT_LOG, audit } from "../folder/audit.js";
import type { DataFolder } from "../folder/data-folder.js";
import { MachineLabels } from "../folder/machine-labels.js";
import { kindOf, machineIn } from "../folder/names.js";
import { HISTORY_FOLDERS } from "../folder/own-files.js";
import { applyTombstones } from "../forget/apply.js";
import { Cleaner } from "../forget/cleaner.js";
import { forgetCovered, keptForClocks } from "../forget/covered.js";
import { ForgetFilter } from "../forget/filter.js";
import { clearLeftovers } from "../forget/rewrite.js";
import { counted, type Task } from "../task.js";
import { Agreements } from "./agreements.js";
import { Exchange, type Tally } from "./exchange.js";
import { SharedFolder } from "./shared-folder.js";

/**
 * Exchanges the archive and the events with a folder that several machines share. Tombstones go first, both ways,
 * so nothing that one machine forgot comes back from another. Counts are of files, and paths are below `path`.
 */
export async function sync(folder: DataFolder, path: string, task: Task = {}) {
  const { data } = folder.paths;
  const locked = <Result>(work: () => Promise<Result>) => folder.owner.exclusively(task.signal, work);
  const isExcluded = await exclusionsOf(folder.config.exclude);
  const tally: Tally = {
    sent: new Set(),
    received: new Set(),
    removed: new Set(),
    waiting: new Set(),
    damaged: new Set(),
    mended: new Set(),
    ignored: new Set(),
  };
  const warnings: string[] = [];

  const known = new Set(Tombstones.read(folder.env).list.map(({ event_id: id }) => id));
  const { shared, agreements } = await locked(async () => {
    const shared = new SharedFolder(resolve(path), data, machineOf(folder.env).id);
    const agreements = new Agreements(folder, shared.path);
    const exchange = new Exchange(folder, shared, agreements, tally, isExcluded);
    await exchange.prepare(task);
    clearLeftovers(data, new Cleaner(ForgetFilter.read(folder)), ["events"]);
    await exchange.run(["events"], (name) => kindOf(name) === "tombstones", task);
    return { shared, agreements };
  });
  // Only the index shows which sessions a forgotten project or period covers, so files that arrive may need another
  // round.
  const catchUp = async () => {
    warnings.push(...(await folder.owner.refresh(task)));
    return forgetCovered(folder, task.signal);
  };
  const arrived = Tombstones.read(folder.env).list.filter(({ event_id: id }) => !known.has(id));
  const forgets = arrived.length;
  await catchUp();
  const round = () =>
    locked(async () => {
      warnings.push(...(await applyTombstones(folder, task)));
      const exchange = new Exchange(folder, shared, agreements, tally, isExcluded);
      const ownAudit = `events/${machineOf(folder.env).id}/${AUDIT_LOG}`;
      await exchange.run(HISTORY_FOLDERS, (name) => name !== ownAudit, task);
      const counts = countsOf(tally);
      if (counts.sent + counts.received + counts.removed > 0)
        audit(folder, "sync", `Sent ${counted(counts.sent, "file")} and received ${counts.received}`, {
          folder: shared.path,
          ...counts,
        });
      await exchange.run(["events"], (name) => name === ownAudit, task);
      agreements.save();
      warnings.push(...(await folder.owner.dropStale()));
      return exchange.hasCompared;
    });
  while ((await round()) && (await catchUp()));
  warnings.push(...keptForClocks(folder, arrived));

  const { names, strangers } = shared.list();
  const labels = new MachineLabels(data);
  // An earlier id with no transcript of its own is this machine under an old name.
  const isListed = (name: string) => name.startsWith("archive/") || !labels.isEarlier(machineIn(name));
  const ids = new Set(names.filter(isListed).map(machineIn));
  const machine = machineOf(folder.env).id;
  // Sharing tools keep their own notes in hidden files.
  const ignored = strangers.filter((name) => !name.endsWith(DRAFT) && !name.includes("/."));
  return {
    folder: shared.path,
    machines: [...ids].sort().map((id) => ({ id, label: labels.ofId(id), isThis: id === machine })),
    ...countsOf(tally),
    forgets,
    waiting: [...tally.waiting],
    damaged: [...tally.damaged].filter((name) => shared.stat(name)),
    mended: [...tally.mended],
    ignored: [...new Set([...ignored, ...tally.ignored])],
    warnings: [...new Set(warnings)],
  };
}

/** Were audit events news too, two idle machines would report each other's reports for ever. */
function countsOf({ sent, received, removed }: Tally): Record<"sent" | "received" | "removed", number> {
  const count = (names: Set<string>) =>
    [...names].filter((name) => !name.endsWith(`/${AUDIT_LOG}`) && kindOf(name) !== "label").length;
  return { sent: count(sent), received: count(received), removed: count(removed) };
}
