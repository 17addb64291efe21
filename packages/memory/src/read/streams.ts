import { Archive } from "@backtrail/archive";
import type { Stream } from "@backtrail/archive/export";
import { createRedactor } from "@backtrail/redact";
import type { SessionKey } from "@backtrail/schema";
import { forgetFilterOf } from "../core/forgetting.js";
import { sourceFrames } from "../core/parts/source-frames.js";
import { sourceFilter } from "../core/parts/source-lines.js";
import type { View, Workspace } from "../core/workspace.js";

/** A session's streams from all machines. */
export function streamsOf(workspace: Workspace, { snapshot, settings }: View, session: SessionKey): Stream[] {
  const archive = new Archive(settings.paths.archive);
  const archived = new Set(archive.files(session).map(({ file }) => file));
  return snapshot.sessions.streams(session).map(({ file, descriptor, archiveBytes }) => {
    const stream: Stream = {
      descriptor,
      file,
      isImported: false,
      chunks: [],
      isDamaged: archiveBytes > 0 && !archived.has(file),
    };
    for (const frame of archived.has(file) ? archive.read(file) : []) {
      if (frame.type === "damaged") stream.isDamaged = true;
      else if (frame.type === "stream") stream.isImported ||= frame.descriptor.imported === true;
      else {
        const { generation, modifiedAt } = frame.descriptor;
        stream.chunks.push({ generation, modifiedAt, content: frame.content() });
      }
    }
    for (const { source, cursor, generation } of workspace.borrowed.get(file) ?? []) {
      const filter = sourceFilter(forgetFilterOf(settings.paths.data), session.provider, source);
      const [frame] = sourceFrames(source, cursor, createRedactor(settings.config.redaction), filter);
      if (frame) stream.chunks.push({ generation, modifiedAt: source.modifiedAt, content: frame.content });
    }
    return stream;
  });
}

export function damageIn(streams: readonly Stream[]): string[] {
  return streams
    .filter((stream) => stream.isDamaged)
    .map(
      ({ descriptor }) =>
        `The archive of ${descriptor.sessionId} (${descriptor.role}) is damaged, so some of it may be missing. See \`backtrail doctor --deep\`.`,
    );
}
