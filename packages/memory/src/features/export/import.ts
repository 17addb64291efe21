import { resolve } from "node:path";
import { openClientFolder } from "@backtrail/adapters/restore";
import { Archive, textsOf } from "@backtrail/archive";
import { BacktrailError } from "@backtrail/schema";
import { machineOf } from "@backtrail/schema/log";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import { leaveTrail } from "../../core/trail.js";
import type { Workspace } from "../../core/workspace.js";
import { withWriterLock } from "../../ingest/refresh/lock.js";
import { contentOf, generationsOf, redacted, type Stream, streamsOf } from "../../read/streams.js";
import { Gate } from "./gate.js";
import { readBundle } from "./read-bundle.js";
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

  // What the clients have here must be archived first, or it would pass for new.
  await core.write("thorough", options);
  const sessions = await core.inTurn(() =>
    withWriterLock(workspace, options.signal, () => addSessions(workspace, provider, streams)),
  );
  const unlogged = leaveTrail(workspace, "import", { sessionId, provider }, { path, sessions });
  const { warnings } = await core.write("thorough", options);
  return { sessionId, provider, sessions, warnings: [...warnings, ...unlogged] };
}

async function addSessions(workspace: Workspace, provider: string, all: readonly Stream[]) {
  const { settings } = workspace;
  const machine = machineOf(settings.env).id;
  const gate = new Gate(settings, await openClientFolder(settings.adapters.get(provider), settings));
  const added = [...new Set(all.map(({ descriptor }) => descriptor.sessionId))].map((sessionId) => {
    const session = { provider, sessionId };
    const own = all.filter(({ descriptor }) => descriptor.sessionId === sessionId);
    const refusal = gate.refusalOf(session, own);
    if (refusal) return { sessionId, outcome: refusal, streams: [] };
    const known = workspace
      .read((view) => streamsOf(workspace, view, session))
      .map((stream) => redacted(stream, gate.redactor));
    const streams = gate.cleaned(session, own).filter((stream) => addsTo(known, stream));
    return { sessionId, outcome: streams.length > 0 ? "imported" : "present", streams };
  });
  const archive = new Archive(settings.paths.archive);
  for (const stream of added.flatMap(({ streams }) => streams))
    store(archive, machine, stream, gate.redactor.version);
  return added.map(({ streams, ...session }) => ({ ...session, files: streams.length }));
}

/** Whether a stream has content that no known one starts with. */
function addsTo(known: readonly Stream[], stream: Stream): boolean {
  const held = known
    .filter(({ descriptor }) => descriptor.role === stream.descriptor.role)
    .flatMap(generationsOf)
    .map(contentOf);
  return generationsOf(stream)
    .map(contentOf)
    .some((content) => !held.some((each) => content.equals(each.subarray(0, content.length))));
}

/** As a further copy of its role. Copies merge by record, so nothing that is here is replaced. */
function store(archive: Archive, machine: string, { descriptor, chunks }: Stream, redaction: string): void {
  const taken = new Set(archive.files(descriptor).map(({ file }) => file));
  const fileOf = (copy: number) => archive.fileFor(machine, descriptor, descriptor.role, copy);
  let copy = 0;
  while (taken.has(fileOf(copy))) copy++;
  const appender = archive.appender(fileOf(copy), 0);
  try {
    appender.describe(descriptor);
    let [offset, line] = [0, 0];
    chunks.forEach(({ generation, modifiedAt, content }, position) => {
      if (generation !== chunks[position - 1]?.generation) [offset, line] = [0, 0];
      const count = descriptor.format === "lines" ? textsOf(content, "lines").length : 1;
      // No file fits this cursor, so one that is restored later starts a new generation.
      const cursor = { offset: offset + content.length, line: line + count, check: "imported" };
      const at = Math.min(modifiedAt, Date.now());
      appender.append(
        { generation, line, sourceBytes: content.length, modifiedAt: at, redaction, cursor },
        content,
      );
      ({ offset, line } = cursor);
    });
  } finally {
    appender.close();
  }
}
