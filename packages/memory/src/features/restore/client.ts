import {
  type ClientFolder,
  openClientFolder,
  type PlannedFile,
  planFiles,
} from "@backtrail/adapters/restore";
import { contentOf, generationsOf, type Stream } from "@backtrail/archive/export";
import { BacktrailError } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { View, Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";

/** A session id of this form cannot be taken for an option, and needs no quotes in any shell. */
const PLAIN_ID = /^\w[\w.-]*$/;

/** The client of a session, which must offer this member. */
export async function folderOf(
  workspace: Workspace,
  name: string,
  needed: "resumeArguments" | "restore",
): Promise<ClientFolder> {
  const { provider } = workspace.read((view) => sessionNamed(view, name ?? ""));
  const folder = await openClientFolder(workspace.settings.adapters.get(provider), workspace.settings);
  if (folder?.client.resumeArguments && folder.client[needed]) return folder;
  const what = needed === "restore" ? "restored to their client" : "resumed";
  const message = `Sessions of ${provider} cannot be ${what}. \`backtrail handoff\` writes a brief for any agent.`;
  throw new BacktrailError("not_resumable", message);
}

export function argumentsOf({ client }: ClientFolder, { sessionId }: SessionRecord): string[] {
  const argv = PLAIN_ID.test(sessionId) && client.resumeArguments?.(sessionId);
  if (argv) return argv;
  const message = `No client gives a session the id ${JSON.stringify(sessionId)}, so it cannot be resumed. Try \`backtrail handoff\`.`;
  throw new BacktrailError("not_resumable", message);
}

/** What a restore would do with each of these streams. */
export function filesOf(
  { machines }: View,
  folder: ClientFolder,
  session: SessionRecord,
  streams: readonly Stream[],
  cwd?: string,
): PlannedFile[] {
  const archived = streams.map(({ descriptor, chunks, isImported, file = "" }) => ({
    ...descriptor,
    generations: generationsOf({ chunks }).map(contentOf),
    modifiedAt: { first: chunks[0]?.modifiedAt ?? 0, last: chunks.at(-1)?.modifiedAt ?? 0 },
    isImported,
    isOwn: machines.isOwn(file.slice(0, file.indexOf("/"))),
  }));
  return planFiles(folder, session, archived, cwd);
}
