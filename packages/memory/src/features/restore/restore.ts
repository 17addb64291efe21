import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type ClientFolder, MASKS, type PlannedFile, writeFiles } from "@backtrail/adapters/restore";
import { BacktrailError } from "@backtrail/schema";
import { invalidOption } from "@backtrail/schema/options";
import { leaveTrail } from "../../core/trail.js";
import type { View, Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import { damageIn, streamsOf } from "../../read/streams.js";
import { argumentsOf, filesOf, folderOf } from "./client.js";
import type { RestoreOptions } from "./options.js";
import { faultOf, resumeFrom } from "./resume.js";
import type { RestoreResult } from "./schemas.js";

export async function restore(
  workspace: Workspace,
  name: string,
  options: RestoreOptions,
): Promise<RestoreResult> {
  const cwd = directoryOf(options.cwd);
  const folder = await folderOf(workspace, name, "restore");
  const { session, argv, main, files, warnings } = workspace.read((view) =>
    plan(workspace, view, folder, name, cwd),
  );
  for (const { path } of folder.client.restore?.mend?.(files) ?? [])
    warnings.push(`${path} points into its parent as it was before masking. Move it away and restore again.`);
  warnings.push(...files.flatMap((file) => (file.content || file === main ? [] : (faultOf(file) ?? []))));
  if (cwd !== undefined && main.state !== "missing")
    warnings.push("The client still has this session, so it was not moved.");
  // Transcripts go last, so that the client never finds one without what it needs.
  for (const aside of writeFiles([...files.filter((file) => file !== main), main]))
    warnings.push(
      `The client's file had lost messages, and is kept as ${aside}. If the session is open, quit it before you resume.`,
    );
  const paths = files.flatMap(({ path, content }) => (content ? path : []));
  if (paths.length > 0) warnings.push(...leaveTrail(workspace, "restore", session, { paths }));

  const sum = (count: (file: PlannedFile) => number) => files.reduce((total, file) => total + count(file), 0);
  const resumed = resumeFrom(folder, session, argv, main.content ? { ...main, state: "whole" } : main);
  return {
    ...resumed,
    files: files.map(({ sessionId, path, content }) => ({
      sessionId,
      path,
      status: content ? "written" : "kept",
    })),
    masks: sum(({ content }) => content?.toString("latin1").match(MASKS)?.length ?? 0),
    droppedThinking: sum((file) => file.droppedThinking),
    droppedInstructions: sum((file) => file.droppedInstructions),
    warnings: [...warnings, ...resumed.warnings],
  };
}

function plan(workspace: Workspace, view: View, folder: ClientFolder, name: string, cwd: string | undefined) {
  const session = sessionNamed(view, name ?? "");
  const argv = argumentsOf(view, folder, session);
  const files: PlannedFile[] = [];
  const warnings: string[] = [];
  const lacking = () => folder.client.restore?.lacking?.(files);
  for (const each of [session, ...view.snapshot.lineage.ancestorsOf(session)]) {
    const streams = streamsOf(workspace, view, each);
    files.push(...filesOf(view, folder, each, streams, cwd));
    warnings.push(...damageIn(streams));
    if (lacking() === undefined) break;
  }
  const main = files.find(({ sessionId, role }) => sessionId === session.sessionId && role === "main");
  const missing = main ? lacking() : session.sessionId;
  if (main && missing === undefined) return { session, argv, main, files, warnings };
  const message = `Resuming needs the transcript of ${missing}, which the archive does not have. \`backtrail handoff\` writes a brief of what is left.`;
  throw new BacktrailError("not_resumable", message);
}

/** Clients name a directory by its real path. */
function directoryOf(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  if (!existsSync(given) || !statSync(given).isDirectory())
    throw invalidOption("cwd", given, "a directory that exists");
  return realpathSync(resolve(given));
}
