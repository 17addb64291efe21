import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { readIfThere, removeFile, writeAtomic } from "@backtrail/schema/files";
import { tryLock } from "@backtrail/store";
import { clockFor, projectFilter } from "../../core/options/filters.js";
import type { TaskOptions } from "../../core/options/task.js";
import { listOf, timeOption } from "../../core/options/values.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { embedMissing, type Scope } from "./embed.js";
import type { EmbedOptions } from "./options.js";
import type { EmbedResult } from "./schemas.js";

/** The hooks' next refresh waits for this one, so a backlog is spread over several. */
const UPKEEP_MS = 30_000;

/** Holds the `--since` and `--project` that `embed` was last given, so that upkeep does not send what the user left out. */
const scopeFile = ({ paths }: Settings) => join(paths.state, "embed-scope.json");
/** Whoever holds it is embedding, and upkeep need not send the same texts. */
const tryRunLock = ({ paths }: Settings) => tryLock(join(paths.state, "embed.lock"));

/** What the user asks for: all that is missing, or only that of a time or of some projects. */
export async function embed(workspace: Workspace, options: EmbedOptions): Promise<EmbedResult> {
  const { settings } = workspace;
  const since = timeOption("since", options.since, clockFor(settings, {}));
  const scope = { since, projects: projectFilter(settings, options).projects };
  if (workspace.isInMemory || !settings.config.embedder)
    return embedMissing(workspace, { ...options, ...scope });
  // A mistyped name would otherwise stop all later embedding, without a word.
  for (const project of listOf(options.project) ?? []) {
    const filter = { ...projectFilter(settings, { project }), limit: 1 };
    if (workspace.read(({ snapshot }) => snapshot.sessions.list(filter)).length === 0)
      throw new BacktrailError("not_found", `No session is of the project ${project}. Check the name.`);
  }
  const release = tryRunLock(settings);
  try {
    if (since === undefined && !scope.projects) removeFile(scopeFile(settings));
    else if (release !== "readOnly")
      writeAtomic(scopeFile(settings), JSON.stringify(scope), { writer: process.pid });
    return await embedMissing(workspace, { ...options, ...scope });
  } finally {
    if (typeof release === "function") release();
  }
}

/** For background upkeep. An embedder that is away is no failure: the next run goes on. Returns warnings. */
export async function keepVectorsCurrent(workspace: Workspace, { signal }: TaskOptions): Promise<string[]> {
  const release = workspace.isInMemory ? "readOnly" : tryRunLock(workspace.settings);
  if (typeof release !== "function") return [];
  try {
    const scope: Scope = JSON.parse(readIfThere(scopeFile(workspace.settings))?.toString() ?? "{}");
    await embedMissing(workspace, { ...scope, signal, budgetMs: UPKEEP_MS });
    return [];
  } catch (error) {
    signal?.throwIfAborted();
    return [`New history was not embedded. ${(error as Error).message}`];
  } finally {
    release();
  }
}
