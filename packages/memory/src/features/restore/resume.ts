import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type ClientFolder, directoryIn, type PlannedFile, presentAmong } from "@backtrail/adapters/restore";
import type { Stream } from "@backtrail/archive/export";
import type { SessionRecord } from "@backtrail/store";
import { shellWord } from "../../core/text/format.js";
import type { View, Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import { streamsOf } from "../../read/streams.js";
import { argumentsOf, filesOf, folderOf } from "./client.js";
import type { ResumeResult } from "./schemas.js";

const IS_WINDOWS = process.platform === "win32";
/** What cannot be printed, or means something within some shell's single quotes. */
const UNQUOTABLE = IS_WINDOWS ? /[\p{C}\u2018-\u201b]/u : /[\p{C}\\]/u;

type Transcript = Pick<PlannedFile, "sessionId" | "path" | "state">;

export async function resume(workspace: Workspace, name: string): Promise<ResumeResult> {
  const folder = await folderOf(workspace, name, "resumeArguments");
  return workspace.read((view) => {
    const session = sessionNamed(view, name ?? "");
    return resumeFrom(
      folder,
      session,
      argumentsOf(view, folder, session),
      transcriptOf(workspace, view, folder, session),
    );
  });
}

/** The client's own transcript, if it has one. */
function transcriptOf(
  workspace: Workspace,
  view: View,
  folder: ClientFolder,
  session: SessionRecord,
): Transcript | undefined {
  const { sessionId } = session;
  const isMain = ({ descriptor }: Pick<Stream, "descriptor">) => descriptor.role.startsWith("main");
  const paths = view.snapshot.sessions
    .streams(session)
    .filter(isMain)
    .map(({ descriptor }) => descriptor.sourcePath);
  const path = presentAmong(folder, paths);
  if (!path) return undefined;
  if (!folder.client.restore) {
    const turns = view.snapshot.lineage.outline(session.id);
    const isLost = statSync(path).size === 0 || (turns.length > 0 && turns.every(({ vanished }) => vanished));
    return { sessionId, path, state: isLost ? "damaged" : "whole" };
  }
  const files = filesOf(view, folder, session, streamsOf(workspace, view, session).filter(isMain));
  const present = files.filter(({ state }) => state !== "missing");
  const { state = "whole" } = present.find(({ state }) => state !== "whole") ?? {};
  return { sessionId, path, state };
}

/** What is wrong with a file that a restore leaves alone. */
export function faultOf({ sessionId, path, state }: Transcript): string | undefined {
  const remedy = `move it away and run \`backtrail restore ${sessionId}\``;
  if (state === "behind") return `The archive has later turns than ${path}. To get them, ${remedy}.`;
  return state === "foreign"
    ? `${path} is no transcript, and was left alone. To resume, ${remedy}.`
    : undefined;
}

/** @param transcript - The client's, if it has one. It names the directory, which a restore may have changed. */
export function resumeFrom(
  folder: ClientFolder,
  session: SessionRecord,
  argv: string[],
  transcript: Transcript | undefined,
): ResumeResult {
  const path = transcript?.state === "whole" || transcript?.state === "behind" ? transcript.path : undefined;
  const { sessionId, provider } = session;
  const canRestore = folder.client.restore !== undefined;
  const directory = (path && canRestore && directoryIn(folder, sessionId, path)) || session.cwd;
  const cwd = isAbsolute(directory) && !UNQUOTABLE.test(directory) ? directory : null;
  const run = argv.map((word) => (/^[\w.=-]+$/.test(word) ? word : shellWord(word))).join(" ");
  const command = cwd === null ? run : inDirectory(cwd, run);
  const remedy = canRestore
    ? `Run \`backtrail restore ${sessionId}\` first.`
    : `It cannot be restored to ${provider}; \`backtrail handoff ${sessionId}\` writes a brief.`;
  const warnings = [
    transcript
      ? (faultOf(transcript) ??
        (!path && `${transcript.path} no longer holds the whole conversation. ${remedy}`))
      : `The client no longer has this session. ${remedy}`,
    path && folder.client.resumeWarning?.(sessionId, path),
    cwd === null && "The session names no usable directory, so run this in the project's.",
    cwd !== null &&
      !existsSync(cwd) &&
      `${cwd} does not exist here.${path || !canRestore ? "" : " Restore it with --cwd to go on elsewhere."}`,
  ].filter((warning) => typeof warning === "string");
  return {
    sessionId,
    provider,
    command,
    argv,
    cwd,
    sourceExists: path !== undefined,
    warnings,
  };
}

function inDirectory(cwd: string, command: string): string {
  if (!IS_WINDOWS) return `cd ${shellWord(cwd)} && ${command}`;
  return `Set-Location -LiteralPath '${cwd.replaceAll("'", "''")}' -ErrorAction Stop; ${command}`;
}
