import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { guardsFile } from "@backtrail/activity/hints";
import { groupBy } from "@backtrail/ranking";
import { hash } from "@backtrail/schema";
import { removeFile, removeTree, writeAtomic } from "@backtrail/schema/files";
import type { Workspace } from "../../core/workspace.js";
import { digestsAsTheyStand } from "./live.js";
import { Past } from "./past.js";
import { hasNewCommit, lastCommitIn, readStamps, type Stamp, stampsFile } from "./stamps.js";

/** Writes the files that the hook before a tool call reads, for the projects whose rulings or commits have changed. */
export async function writeGuards(workspace: Workspace): Promise<void> {
  const { config, paths } = workspace.settings;
  const folder = dirname(stampsFile(workspace));
  if (!config.recall.rules) return void removeTree(folder);

  const fileOf = (projectId: string) => guardsFile(dirname(paths.index), projectId);
  const events = workspace.read(({ snapshot }) => snapshot.rulings.list({})).map(({ event }) => event);
  const [known, stamps] = [readStamps(workspace), new Map<string, Stamp>()];
  for (const [projectId, own] of groupBy(events, (event) => event.project_id ?? "")) {
    if (!projectId) continue;
    const rulings = hash(0, JSON.stringify(own));
    let stamp = known?.[projectId];
    if (stamp?.rulings !== rulings || hasNewCommit(stamp)) {
      const past = new Past(workspace, digestsAsTheyStand(workspace), [projectId]);
      writeAtomic(fileOf(projectId), JSON.stringify(await past.guards(Infinity)));
      stamp = {
        rulings,
        checkouts: Object.fromEntries([...past.checkouts].map((root) => [root, lastCommitIn(root)])),
      };
    }
    stamps.set(projectId, stamp);
  }
  writeAtomic(stampsFile(workspace), JSON.stringify(Object.fromEntries(stamps)), { isCopy: true });
  const kept = new Set([stampsFile(workspace), ...[...stamps.keys()].map(fileOf)]);
  for (const name of readdirSync(folder)) if (!kept.has(join(folder, name))) removeFile(join(folder, name));
}
