import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readTranscript } from "@backtrail/adapters";
import { BacktrailError } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { Settings } from "../../core/settings.js";
import { shellWord } from "../../core/text/format.js";
import type { View, Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/family.js";
import { type Stream, streamsOf } from "../../read/streams.js";
import { isRestorable, presentAmong, resumeArguments } from "./places.js";
import { type PlannedFile, planFiles } from "./plan.js";
import type { ResumeResult } from "./schemas.js";

/** It cannot pass for an option, and needs no quotes in any shell. */
const PLAIN_ID = /^\w[\w.-]*$/;
const IS_WINDOWS = process.platform === "win32";
/** What cannot be printed, or means something within some shell's single quotes. */
const UNQUOTABLE = IS_WINDOWS ? /[\p{C}\u2018-\u201b]/u : /[\p{C}\\]/u;

type Transcript = Pick<PlannedFile, "sessionId" | "path" | "state">;

export function resume(workspace: Workspace, name: string): ResumeResult {
  return workspace.read((view) => {
    const session = sessionNamed(view, name ?? "");
    return resumeFrom(view.settings, session, transcriptOf(workspace, view, session));
  });
}

/** The client's own transcript, if it has one. */
function transcriptOf(workspace: Workspace, view: View, session: SessionRecord): Transcript | undefined {
  const { sessionId, provider } = session;
  const isMain = ({ descriptor }: Pick<Stream, "descriptor">) => descriptor.role.startsWith("main");
  const paths = view.snapshot.sessions
    .streams(session)
    .filter(isMain)
    .map(({ descriptor }) => descriptor.sourcePath);
  const path = presentAmong(view.settings, provider, paths);
  if (!path) return undefined;
  if (!isRestorable(provider)) {
    const turns = view.snapshot.lineage.outline(session.id);
    const isLost = statSync(path).size === 0 || (turns.length > 0 && turns.every(({ vanished }) => vanished));
    return { sessionId, path, state: isLost ? "damaged" : "whole" };
  }
  const files = planFiles(view, session, streamsOf(workspace, view, session).filter(isMain), undefined);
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
  settings: Settings,
  session: SessionRecord,
  transcript: Transcript | undefined,
): ResumeResult {
  const path = transcript?.state === "whole" || transcript?.state === "behind" ? transcript.path : undefined;
  const { sessionId, provider } = session;
  const argv = argumentsOf(session);
  const canRestore = isRestorable(provider);
  const directory = (path && canRestore && directoryIn(settings, session, path)) || session.cwd;
  const cwd = isAbsolute(directory) && !UNQUOTABLE.test(directory) ? directory : null;
  const run = argv.join(" ");
  const command = cwd === null ? run : inDirectory(cwd, run);
  const remedy = canRestore
    ? `Run \`backtrail restore ${sessionId}\` first.`
    : `It cannot be restored to ${provider}; \`backtrail handoff ${sessionId}\` writes a brief.`;
  const warnings = [
    transcript
      ? (faultOf(transcript) ??
        (!path && `${transcript.path} no longer holds the whole conversation. ${remedy}`))
      : `The client no longer has this session. ${remedy}`,
    path &&
      /[/\\]archived_sessions[/\\]/.test(path) &&
      `Codex has archived it. Run \`codex unarchive ${sessionId}\` first.`,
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

export function argumentsOf({ provider, sessionId }: SessionRecord): string[] {
  if (PLAIN_ID.test(sessionId)) return resumeArguments(provider, sessionId);
  const message = `No client gives a session the id ${JSON.stringify(sessionId)}, so it cannot be resumed. Try \`backtrail handoff\`.`;
  throw new BacktrailError("not_resumable", message);
}

function inDirectory(cwd: string, command: string): string {
  if (!IS_WINDOWS) return `cd ${shellWord(cwd)} && ${command}`;
  return `Set-Location -LiteralPath '${cwd.replaceAll("'", "''")}' -ErrorAction Stop; ${command}`;
}

function directoryIn(
  { adapters }: Settings,
  { provider, sessionId }: SessionRecord,
  path: string,
): string | undefined {
  const adapter = adapters.get(provider);
  const stream = { sessionId, role: "main", format: "lines" } as const;
  for (const event of adapter ? readTranscript(adapter, { path, stream }) : [])
    if (event.type === "facts" && event.facts.cwd) return event.facts.cwd;
  return undefined;
}
