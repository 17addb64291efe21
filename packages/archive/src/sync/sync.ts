import { resolve } from "node:path";
import { DRAFT } from "@backtrail/schema/files";
import { exclusionsOf, machineOf, Tombstones } from "@backtrail/schema/log";
import { MachineLabels } from "../../core/machine-labels.js";
import type { TaskOptions } from "../../core/options/task.js";
import { counted } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { refresh } from "../../ingest/refresh/refresh.js";
import { AUDIT_LOG, audit } from "../custody/audit.js";
import { Cleaner } from "../custody/cleaner.js";
import type { SyncResult } from "../custody/schemas.js";
import { applyTombstones } from "../forget/apply.js";
import { forgetCovered, keptForClocks } from "../forget/covered.js";
import { ForgetFilter } from "../forget/filter.js";
import { clearLeftovers } from "../forget/rewrite.js";
import { dropStaleVectors } from "../forget/vectors.js";
import { updateWiki } from "../wiki/update.js";
import { Exchange, type Tally } from "./exchange.js";
import { kindOf, machineIn } from "./names.js";
import { SharedFolder } from "./shared-folder.js";

export async function sync(workspace: Workspace, path: string, task: TaskOptions): Promise<SyncResult> {
  const { settings } = workspace;
  const { data } = settings.paths;
  const locked = <Result>(work: () => Promise<Result>) => withWriterLock(workspace, task.signal, work);
  const isExcluded = await exclusionsOf(settings.config.exclude);
  const tally: Tally = {
    sent: new Set(),
    received: new Set(),
    removed: new Set(),
    waiting: new Set(),
    mended: new Set(),
    ignored: new Set(),
  };
  const warnings: string[] = [];

  const known = new Set(Tombstones.read(settings.env).list.map(({ event_id: id }) => id));
  const folder = await locked(async () => {
    const shared = new SharedFolder(resolve(path), data, machineOf(settings.env).id);
    const exchange = new Exchange(workspace, shared, tally, isExcluded);
    await exchange.prepare(task);
    clearLeftovers(data, new Cleaner(ForgetFilter.read(data)));
    await exchange.run((name) => kindOf(name) === "tombstones", task);
    return shared;
  });
  // What a forgotten project or period covers shows only in the index, so what arrives may call for another round.
  const catchUp = async () => {
    warnings.push(...(await refresh(workspace, "thorough", task)).warnings);
    return forgetCovered(workspace, task.signal);
  };
  const arrived = Tombstones.read(settings.env).list.filter(({ event_id: id }) => !known.has(id));
  const forgets = arrived.length;
  await catchUp();
  do {
    await locked(async () => {
      warnings.push(...(await applyTombstones(workspace, task)));
      const exchange = new Exchange(workspace, folder, tally, isExcluded);
      const ownAudit = `events/${machineOf(settings.env).id}/${AUDIT_LOG}`;
      await exchange.run((name) => name !== ownAudit, task);
      const counts = countsOf(tally);
      if (counts.sent + counts.received + counts.removed > 0)
        audit(settings, "sync", `Sent ${counted(counts.sent, "file")} and received ${counts.received}`, {
          folder: folder.path,
          ...counts,
        });
      await exchange.run((name) => name === ownAudit, task);
      exchange.agreements.save();
      warnings.push(...(await dropStaleVectors(settings)));
    });
  } while (await catchUp());
  if (forgets > 0) await updateWiki(workspace);
  warnings.push(...keptForClocks(workspace, arrived));

  const { names, strangers } = folder.list();
  const labels = new MachineLabels(settings);
  // An earlier id with no transcript of its own is this machine under an old name.
  const isListed = (name: string) => kindOf(name) === "archive" || !labels.isEarlier(machineIn(name));
  const ids = new Set(names.filter(isListed).map(machineIn));
  const machine = machineOf(settings.env).id;
  // Sharing tools keep their own notes in hidden files.
  const ignored = strangers.filter((name) => !name.endsWith(DRAFT) && !name.includes("/."));
  return {
    folder: folder.path,
    machines: [...ids].sort().map((id) => ({ id, label: labels.ofId(id), isThis: id === machine })),
    ...countsOf(tally),
    forgets,
    waiting: [...tally.waiting],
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
