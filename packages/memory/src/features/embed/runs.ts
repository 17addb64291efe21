import { join } from "node:path";
import { readIfThere, removeFile, writeAtomic } from "@backtrail/schema/files";
import { tryLock } from "@backtrail/store";
import { clockFor } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";
import { timeOption } from "../../core/options/values.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { embedMissing } from "./embed.js";
import type { EmbedOptions } from "./options.js";
import type { EmbedResult } from "./schemas.js";

/** The hooks' next refresh waits for this one, so a backlog is spread over several. */
const UPKEEP_MS = 30_000;

/** Holds the time that `embed --since` last gave, so that upkeep does not send what the user left out. */
const sinceFile = ({ paths }: Settings) => join(paths.state, "embed-since");
/** Whoever holds it is embedding, and upkeep need not send the same texts. */
const tryRunLock = ({ paths }: Settings) => tryLock(join(paths.state, "embed.lock"));

/** What the user asks for: all that is missing, or all from a time on. */
export async function embed(workspace: Workspace, options: EmbedOptions): Promise<EmbedResult> {
  const { settings } = workspace;
  const since = timeOption("since", options.since, clockFor(settings, {}));
  if (workspace.isInMemory || !settings.config.embedder)
    return embedMissing(workspace, { ...options, since });
  const release = tryRunLock(settings);
  try {
    if (since === undefined) removeFile(sinceFile(settings));
    else if (release !== "readOnly") writeAtomic(sinceFile(settings), `${since}`, { writer: process.pid });
    return await embedMissing(workspace, { ...options, since });
  } finally {
    if (typeof release === "function") release();
  }
}

/** For background upkeep. An embedder that is away is no failure: the next run goes on. Returns warnings. */
export async function keepVectorsCurrent(workspace: Workspace, { signal }: TaskOptions): Promise<string[]> {
  const release = workspace.isInMemory ? "readOnly" : tryRunLock(workspace.settings);
  if (typeof release !== "function") return [];
  try {
    const since = Number(readIfThere(sinceFile(workspace.settings))?.toString()) || undefined;
    await embedMissing(workspace, { since, signal, budgetMs: UPKEEP_MS });
    return [];
  } catch (error) {
    signal?.throwIfAborted();
    return [`New history was not embedded. ${(error as Error).message}`];
  } finally {
    release();
  }
}
