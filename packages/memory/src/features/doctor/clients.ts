import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Client, discover, type TranscriptSource } from "@backtrail/adapters";
import type { Archive } from "@backtrail/archive";
import { isFile, statOf } from "@backtrail/schema/files";
import { openForeignDatabase } from "@backtrail/store";
import { findRoots, missingSources, unmatchedSources } from "../../core/roots.js";
import type { Settings } from "../../core/settings.js";
import { counted, localTime } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { findOrigin } from "../../ingest/origin.js";
import { ingestSetup } from "../../ingest/refresh/update.js";
import { createTools, type Tools } from "../../ingest/tools.js";
import { some, topic } from "./check.js";
import { checkHints } from "./hints.js";
import type { DoctorCheck } from "./schemas.js";
import { checkUnreadable } from "./unreadable.js";

const DAY_MS = 86_400_000;
const WARNING_DAYS = 7;

/** Which clients have history, what they are about to delete, and whether their hooks run. */
export async function checkClients(workspace: Workspace): Promise<DoctorCheck[]> {
  const { settings } = workspace;
  const providers = topic("providers");
  const checks = [...missingSources(settings), ...(await unmatchedSources(settings))].map((message) =>
    providers.warning(message, "Correct the setting, or mount the disk."),
  );
  const tools = await createTools(ingestSetup(settings, null));
  const unreadable: string[] = [];
  for (const { provider, path: root } of await findRoots(settings, { maxAgeMs: 0, isReadOnly: true })) {
    const adapter = settings.adapters.get(provider ?? "");
    if (!adapter || !statOf(root)) continue;
    const sources = [
      ...discover(adapter, root, {
        onError: (path) => unreadable.push(path),
        openDatabase: openForeignDatabase,
      }),
    ];
    const transcripts = sources.filter(({ stream }) => stream.format === "lines");
    const sessions = new Set(transcripts.map(({ stream }) => stream.sessionId));
    if (sessions.size === 0 && adapter.sharesRoot && !settings.config.sources[adapter.id]) continue;
    checks.push(providers.ok(`${adapter.id}: ${counted(sessions.size, "session")} in ${root}`));
    const client = await adapter.loadClient?.();
    if (client?.retentionDays)
      checks.push(checkExpiry(tools, adapter.id, client.name, client.retentionDays(root), transcripts));
    const newest = transcripts.reduce((time, { path }) => Math.max(time, statOf(path)?.mtimeMs ?? 0), 0);
    // Further folders named under "sources" hold copies, and no client runs from them.
    if (client?.plugin && root === adapter.root(settings.env, settings.home))
      checks.push(
        checkHooks(settings, adapter.id, client.plugin, root, newest),
        ...(client.plugin.isInstalled(root) ? checkHints(settings, adapter.id, client.plugin.install) : []),
      );
  }
  checks.push(...checkUnreadable(workspace, unreadable));
  if (!checks.some(({ status }) => status === "ok"))
    checks.push(
      providers.warning(
        "No client's folder was found.",
        `If yours is elsewhere, name it under "sources" in ${settings.paths.config}.`,
      ),
    );
  for (const provider of new Set([...tools.archive.sessions()].map((session) => session.provider))) {
    if (settings.adapters.has(provider)) continue;
    const message = `${provider}: its sessions are archived, but no adapter is loaded to read them`;
    checks.push(providers.warning(message, `Name its module under "adapters" in ${settings.paths.config}.`));
  }
  return [...checks, ...checkHookLog(settings)];
}

function checkExpiry(
  tools: Tools,
  provider: string,
  name: string,
  days: number,
  transcripts: readonly TranscriptSource[],
): DoctorCheck {
  const expiry = topic("expiry");
  const limit = Date.now() - (days - WARNING_DAYS) * DAY_MS;
  const due = transcripts.filter(({ path }) => (statOf(path)?.mtimeMs ?? Infinity) < limit);
  const idsOf = (sources: readonly TranscriptSource[]) => [
    ...new Set(sources.map(({ stream }) => stream.sessionId)),
  ];
  const soon = `within ${WARNING_DAYS} days (it keeps them for ${days})`;
  if (due.length === 0) return expiry.ok(`${name} deletes no session ${soon}`);
  const atRisk = idsOf(
    due.filter((source) => !isArchived(tools.archive, provider, source) && isWanted(tools, provider, source)),
  );
  const outlook = `${name} deletes ${counted(idsOf(due).length, "session")} ${soon}`;
  return atRisk.length === 0
    ? expiry.ok(`${outlook}; all that you keep are archived`)
    : expiry.warning(
        `${outlook}; not archived yet: ${some(atRisk)}`,
        `Run \`backtrail index\` before ${name} starts again.`,
      );
}

/** Whether the archive has the file up to its last write. */
function isArchived(archive: Archive, provider: string, { path, stream }: TranscriptSource): boolean {
  const stats = statOf(path);
  return archive.files({ provider, sessionId: stream.sessionId }).some(({ file }) => {
    let role: string | undefined;
    let isCurrent = false;
    for (const frame of archive.read(file)) {
      if (frame.type === "stream") role = frame.descriptor.role;
      if (role !== undefined && role !== stream.role) return false;
      if (frame.type !== "data") continue;
      const { cursor, modifiedAt } = frame.descriptor;
      isCurrent = cursor.offset === stats?.size || modifiedAt === Math.floor(stats?.mtimeMs ?? 0);
    }
    return isCurrent;
  });
}

/**
 * Whether a transcript should be in the archive. One that is empty, forgotten, excluded or past the age limit should
 * not.
 */
function isWanted(tools: Tools, provider: string, { path, stream }: TranscriptSource): boolean {
  const { size = 0, mtimeMs: modifiedAt = 0 } = statOf(path) ?? {};
  const { sessionId } = stream;
  const adapter = tools.adapters.get(provider);
  if (!adapter || size === 0 || modifiedAt < tools.setup.expiredBefore) return false;
  const job = {
    provider,
    sessionId,
    sources: [{ path, stream, size, modifiedAt }],
    indexed: [],
    bytes: size,
    modifiedAt,
  };
  const origin = findOrigin(tools, adapter, job, []);
  return (
    !tools.isExcluded?.(origin) &&
    !tools.forgetFilter.tombstones.names(sessionId) &&
    !tools.forgetFilter.tombstones.covers({ ...origin, sessionId, startedAt: modifiedAt, lastAt: modifiedAt })
  );
}

function checkHooks(
  { paths }: Settings,
  provider: string,
  plugin: NonNullable<Client["plugin"]>,
  root: string,
  lastWritten: number,
): DoctorCheck {
  const hooks = topic("hooks");
  const heard = statOf(join(paths.state, "hooks", `heard-${provider}`))?.mtimeMs;
  const last =
    heard === undefined ? "never heard from" : `last heard from ${localTime(new Date(heard).toISOString())}`;
  const isRecent = heard !== undefined && heard > lastWritten - DAY_MS;
  if (!plugin.isInstalled(root)) {
    return isRecent
      ? hooks.ok(`${provider}: hooks run without the plugin, ${last}`)
      : hooks.warning(
          `${provider}: the plugin is not installed, so history is archived only when you run a command`,
          `Run \`${plugin.install}\`.`,
        );
  }
  if (isRecent) return hooks.ok(`${provider}: installed, ${last}`);
  return hooks.warning(
    `${provider}: installed, but ${last}`,
    `${plugin.activate}. If this stays, run \`${plugin.install}\` again.`,
  );
}

function checkHookLog({ paths }: Settings): DoctorCheck[] {
  const path = join(paths.state, "hooks.log");
  const recent = (isFile(path) ? readFileSync(path, "utf8") : "")
    .split("\n")
    .filter((line) => Date.parse(line.slice(0, line.indexOf(" "))) > Date.now() - WARNING_DAYS * DAY_MS);
  if (recent.length === 0) return [];
  const message = `Hooks failed ${counted(recent.length, "time")} in the last ${WARNING_DAYS} days. The last: ${recent.at(-1)}`;
  return [topic("hooks").warning(message, `Read ${path}, and delete it once the cause is mended.`)];
}
