import { machineOf } from "@backtrail/schema/log";
import { textsOf } from "../folder/lines.js";
import { Archive } from "../frames/archive.js";
import { Gate, type ImportTarget } from "./gate.js";
import { contentOf, generationsOf, redacted, type Stream } from "./stream.js";

/** Archives what is new in one client's streams, and says what became of each session. The caller is the only writer. */
export function importStreams(target: ImportTarget, provider: string, all: readonly Stream[]) {
  const machine = machineOf(target.env).id;
  const gate = new Gate(target);
  const added = [...new Set(all.map(({ descriptor }) => descriptor.sessionId))].map((sessionId) => {
    const session = { provider, sessionId };
    const own = all.filter(({ descriptor }) => descriptor.sessionId === sessionId);
    const refusal = gate.refusalOf(session, own);
    if (refusal) return { sessionId, outcome: refusal, streams: [] };
    const known = target.streamsOf(session).map((stream) => redacted(stream, gate.redactor));
    const streams = gate.cleaned(session, own).filter((stream) => addsTo(known, stream));
    return { sessionId, outcome: streams.length > 0 ? "imported" : "present", streams };
  });
  const archive = new Archive(target.paths.archive);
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

/** Stores a stream as a further copy of its role. Copies merge by record, so nothing in the archive is replaced. */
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
