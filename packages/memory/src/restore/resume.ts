import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readTranscript } from "@backtrail/adapters";
import { BacktrailError } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { printableDeep } from "../parts/text.js";
import { sessionNamed } from "../sessions/family.js";
import type { Settings } from "../settings.js";
import { shellWord } from "../text/format.js";
import type { Workspace } from "../workspace.js";
import { isRestorable, presentAmong, resumeArguments } from "./places.js";
import type { ResumeResult } from "./schemas.js";

/** It cannot pass for an option, and needs no quotes in any shell. */
const PLAIN_ID = /^\w[\w.-]*$/;
const IS_WINDOWS = process.platform === "win32";
/** What cannot be printed, or means something within some shell's single quotes. */
const UNQUOTABLE = IS_WINDOWS ? /[\p{C}\u2018-\u201b]/u : /[\p{C}\\]/u;

export function resume(workspace: Workspace, name: string): ResumeResult {
  const { session, paths } = workspace.read((view) => {
    const session = sessionNamed(view, name ?? "");
    const mains = view.snapshot.sessions
      .streams(session)
      .filter(({ descriptor }) => descriptor.role.startsWith("main"));
    return { session, paths: mains.map(({ descriptor }) => descriptor.sourcePath) };
  });
  return resumeFrom(workspace.settings, session, presentAmong(workspace.settings, session.provider, paths));
}

/** @param path - The client's transcript, if it has one. It names the directory, which a restore may have changed. */
export function resumeFrom(
  settings: Settings,
  session: SessionRecord,
  path: string | undefined,
): ResumeResult {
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
    !path && `The client no longer has this session. ${remedy}`,
    path &&
      /[/\\]archived_sessions[/\\]/.test(path) &&
      `Codex has archived it. Run \`codex unarchive ${sessionId}\` first.`,
    cwd === null && "The session names no usable directory, so run this in the project's.",
    cwd !== null &&
      !existsSync(cwd) &&
      `${cwd} does not exist here.${path || !canRestore ? "" : " Restore it with --cwd to go on elsewhere."}`,
  ].filter((warning) => typeof warning === "string");
  return printableDeep({
    sessionId,
    provider,
    command,
    argv,
    cwd,
    sourceExists: path !== undefined,
    warnings,
  });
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
