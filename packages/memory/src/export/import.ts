import { resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { machineOf } from "@backtrail/schema/log";
import type { SessionKey } from "@backtrail/store";
import type { Core } from "../core.js";
import { textsOf } from "../ingest/source-frames.js";
import { createTools, type Tools } from "../ingest/tools.js";
import { text } from "../options/check.js";
import { printableDeep } from "../parts/text.js";
import { expiredBefore } from "../refresh/notes.js";
import type { TaskOptions } from "../refresh/options.js";
import { placeOf } from "../restore/places.js";
import type { Workspace } from "../workspace.js";
import { readBundle } from "./read-bundle.js";
import type { ImportSessionResult } from "./schemas.js";
import { generationsOf, redacted, type Stream, streamsOf } from "./streams.js";

export async function importSession(core: Core, file: string, options: TaskOptions): Promise<ImportSessionResult> {
  const { workspace } = core;
  const { settings } = workspace;
  const path = resolve(text("The file", file ?? "") ?? "");
  const { sessionId, provider, streams } = readBundle(path);
  if (!settings.adapters.has(provider)) {
    const message = `${path} holds a session of ${JSON.stringify(provider)}, which this Backtrail cannot read. Upgrade Backtrail.`;
    throw new BacktrailError("newer_format", message);
  }
  if (workspace.isInMemory)
    throw new BacktrailError("read_only", "This memory writes nothing, so it cannot import a session.");

  // What the clients have here must be archived first, or it would pass for new.
  await core.write("thorough", options);
  const machine = machineOf(settings.env).id;
  const { exclude, redaction } = settings.config;
  const tools = await createTools({ archive: settings.paths.archive, machine, exclude, redaction, expiredBefore: expiredBefore(settings) });
  const sessions = await core.inTurn(async () =>
    [...new Set(streams.map(({ descriptor }) => descriptor.sessionId))].map((id) => {
      const own = streams.filter(({ descriptor }) => descriptor.sessionId === id);
      return { sessionId: id, ...takeIn(workspace, tools, machine, { provider, sessionId: id }, own) };
    }),
  );
  const { warnings } = await core.write("thorough", options);
  return printableDeep({ sessionId, provider, sessions, warnings });
}

function takeIn(workspace: Workspace, tools: Tools, machine: string, session: SessionKey, streams: readonly Stream[]) {
  if (streams.some(({ descriptor: { origin } }) => origin && tools.isExcluded?.(origin)))
    return { outcome: "excluded", files: 0 };
  if (streams.every(({ chunks }) => chunks.every((chunk) => chunk.modifiedAt < tools.setup.expiredBefore)))
    return { outcome: "expired", files: 0 };
  const known = workspace
    .read((view) => streamsOf(workspace, view, session))
    .map((stream) => redacted(stream, tools.redactor));
  let files = 0;
  for (const stream of streams.map((each) => redacted(each, tools.redactor))) {
    if (!addsTo(known, stream)) continue;
    // The other machine's path means nothing here, and must not lead anything to read a file.
    const sourcePath = placeOf(workspace.settings, stream, stream.descriptor.origin?.cwd ?? "") ?? "";
    archive(tools, machine, { ...stream, descriptor: { ...stream.descriptor, sourcePath, imported: true } });
    known.push(stream);
    files++;
  }
  return { outcome: files > 0 ? "imported" : "present", files };
}

/** Whether a stream has content that no known one starts with. */
function addsTo(known: readonly Stream[], stream: Stream): boolean {
  const held = known.filter(({ descriptor }) => descriptor.role === stream.descriptor.role).flatMap(generationsOf);
  return generationsOf(stream).some((content) => !held.some((each) => content.equals(each.subarray(0, content.length))));
}

/** As a further copy of its role. Copies merge by record, so nothing that is here is replaced. */
function archive(tools: Tools, machine: string, { descriptor, chunks }: Stream): void {
  const taken = new Set(tools.archive.files(descriptor).map(({ file }) => file));
  const fileOf = (copy: number) => tools.archive.fileFor(machine, descriptor, descriptor.role, copy);
  let copy = 0;
  while (taken.has(fileOf(copy))) copy++;
  const appender = tools.archive.appender(fileOf(copy), 0);
  try {
    appender.describe(descriptor);
    let [offset, line] = [0, 0];
    chunks.forEach(({ generation, modifiedAt, content }, position) => {
      if (generation !== chunks[position - 1]?.generation) [offset, line] = [0, 0];
      const count = descriptor.format === "lines" ? textsOf(content, "lines").length : 1;
      // No file fits this cursor, so one that is restored later starts a new generation.
      const cursor = { offset: offset + content.length, line: line + count, check: "imported" };
      const redaction = tools.redactor.version;
      const at = Math.min(modifiedAt, Date.now());
      appender.append({ generation, line, sourceBytes: content.length, modifiedAt: at, redaction, cursor }, content);
      ({ offset, line } = cursor);
    });
  } finally {
    appender.close();
  }
}
