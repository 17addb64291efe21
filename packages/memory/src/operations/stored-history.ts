// Sync, backup, forget and redact: the work of `@backtrail/archive`, and what other features do around it.
import * as backups from "@backtrail/archive/backup";
import { redact as redactFolder } from "@backtrail/archive/forget";
import { sync as syncFolder } from "@backtrail/archive/sync";
import type { TaskOptions } from "../core/options/task.js";
import { listOf } from "../core/options/values.js";
import { areOutdated, loadSettings } from "../core/settings.js";
import type { Workspace } from "../core/workspace.js";
import type { BackupOptions } from "../features/backup/options.js";
import type { BackupResult } from "../features/backup/schemas.js";
import { forget as forgetInFolder } from "../features/forget/forget.js";
import type { ForgetOptions, RedactOptions } from "../features/forget/options.js";
import type { ForgetResult, RedactResult } from "../features/forget/schemas.js";
import { recheckUses } from "../features/stats/usage-log.js";
import type { SyncResult } from "../features/sync/schemas.js";
import { lostWikiPages, wikiFilesElsewhere } from "../features/wiki/backup.js";
import { gatherPages } from "../features/wiki/move.js";
import { finishWikiWrite } from "../features/wiki/open.js";
import { updateWiki } from "../features/wiki/update.js";
import { dataFolderOf } from "./data-folder.js";

export async function sync(workspace: Workspace, path: string, task: TaskOptions): Promise<SyncResult> {
  const result = await syncFolder(dataFolderOf(workspace), path, task);
  if (result.forgets > 0) await updateWiki(workspace);
  return result;
}

export async function backup(
  workspace: Workspace,
  file: string,
  given: BackupOptions,
): Promise<BackupResult> {
  const { settings } = workspace;
  const folder = dataFolderOf(workspace);
  const options: backups.BackupOptions = {
    ...given,
    recipients: listOf(given.recipient),
    wiki: {
      settle: () => finishWikiWrite(workspace),
      filesElsewhere: () => wikiFilesElsewhere(settings),
      lostPages: (...earlier) => lostWikiPages(settings, ...earlier),
    },
  };
  if (!given.restore) return backups.backup(folder, file, options);
  // The restored settings may exclude what the clients here hold, so nothing is read under the old ones.
  const refresh = async (task: TaskOptions, isThorough?: boolean) => {
    if (areOutdated(workspace.settings))
      workspace.adopt(await loadSettings(settings.env, settings.adapterModules));
    return folder.owner.refresh(task, isThorough);
  };
  const result = await backups.restoreBackup(
    { ...folder, owner: { ...folder.owner, refresh } },
    file,
    options,
  );
  // A restore puts pages in the data folder.
  const left = await gatherPages(workspace).catch((error: Error) => [error.message]);
  return { ...result, warnings: [...result.warnings, ...left] };
}

export function forget(workspace: Workspace, options: ForgetOptions): Promise<ForgetResult> {
  return forgetInFolder(workspace, dataFolderOf(workspace), options, async () => {
    await updateWiki(workspace);
    // A query may hold words that only the removed sessions had.
    if (options.text === undefined) recheckUses(workspace);
  });
}

export async function redact(workspace: Workspace, options: RedactOptions): Promise<RedactResult> {
  const result = await redactFolder(dataFolderOf(workspace), options);
  if (!options.dryRun && result.files.length > 0) await updateWiki(workspace);
  return result;
}
