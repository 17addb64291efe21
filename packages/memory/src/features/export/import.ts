import { resolve } from "node:path";
import { openClientFolder, restorePathOf } from "@backtrail/adapters/restore";
import { type ImportTarget, importStreams, readBundle } from "@backtrail/archive/export";
import { BacktrailError } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { formatsOf } from "../../core/forgetting.js";
import type { TaskOptions } from "../../core/options/task.js";
import { leaveTrail } from "../../core/trail.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { streamsOf } from "../../read/streams.js";
import type { ImportSessionResult } from "./schemas.js";

export async function importSession(
  core: Core,
  file: string,
  options: TaskOptions,
): Promise<ImportSessionResult> {
  const { workspace } = core;
  const { settings } = workspace;
  const path = resolve(file);
  const { sessionId, provider, streams } = readBundle(path);
  if (!settings.adapters.has(provider)) {
    const message = `${path} holds a session of ${JSON.stringify(provider)}, which this Backtrail cannot read. Name its adapter under "adapters" in config.json, or upgrade Backtrail.`;
    throw new BacktrailError("newer_format", message);
  }

  const folder = await openClientFolder(settings.adapters.get(provider), settings);
  const target: ImportTarget = {
    ...settings,
    formats: formatsOf((id) => settings.adapters.get(id)),
    placeOf: ({ descriptor, chunks }) =>
      folder
        ? restorePathOf(folder, descriptor, descriptor.origin?.cwd ?? "", chunks[0]?.modifiedAt ?? 0)
        : null,
    streamsOf: (session) => workspace.read((view) => streamsOf(workspace, view, session)),
  };

  // What the clients have here must be archived first, or it would pass for new.
  await core.write("thorough", options);
  const sessions = await core.inTurn(() =>
    withWriterLock(workspace, options.signal, () => importStreams(target, provider, streams)),
  );
  const unlogged = leaveTrail(workspace, "import", { sessionId, provider }, { path, sessions });
  const { warnings } = await core.write("thorough", options);
  return { sessionId, provider, sessions, warnings: [...warnings, ...unlogged] };
}
