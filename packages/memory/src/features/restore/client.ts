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
  throw notResumable(`Sessions of ${provider} cannot be ${what}.`, folder?.client);
}

export function argumentsOf({ snapshot }: View, { client }: ClientFolder, session: SessionRecord): string[] {
  const { sessionId } = session;
  if (!PLAIN_ID.test(sessionId))
    throw notResumable(
      `No client gives a session the id ${JSON.stringify(sessionId)}, so it cannot be resumed.`,
    );
  const main = snapshot.sessions.streams(session).findLast(({ descriptor }) => descriptor.role === "main");
  const argv = client.resumeArguments?.(sessionId, main?.descriptor.sourcePath ?? "");
  if (argv) return argv;
  throw notResumable(`${client.name} has no command that resumes this session.`, client);
}

function notResumable(cause: string, client?: ClientFolder["client"]): BacktrailError {
  const sentences = [cause, client?.resumeHint, "`backtrail handoff` writes a brief for any agent."];
  return new BacktrailError("not_resumable", sentences.filter(Boolean).join(" "));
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
