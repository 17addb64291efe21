// Keeps a redacted, compressed copy of your transcripts in a new folder, with @backtrail/archive and no index.
//
//   node examples/archive-alone.mjs my-archive
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { builtInAdapters, discover, readLines, rootsOf } from "@backtrail/adapters";
import { Archive, framesOf, openDataFolder } from "@backtrail/archive";
import { verifyArchive } from "@backtrail/archive/verify";
import { createRedactor } from "@backtrail/redact";

const [path = "my-archive"] = process.argv.slice(2);
// This fails if the folder exists, so nothing is written over.
mkdirSync(path, { mode: 0o700 });
const folder = await openDataFolder(path);
const archive = new Archive(folder.paths.archive);
const redactor = createRedactor();

for (const adapter of builtInAdapters) {
  const roots = rootsOf(adapter, process.env, homedir());
  for (const { path: sourcePath, stream } of roots.flatMap((root) => [...discover(adapter, root)])) {
    // Some clients keep sessions in a database, or in a list that many sessions share.
    if (stream.assembled || stream.excerpt !== undefined) continue;
    const { sessionId, role, format } = stream;
    const session = { provider: adapter.id, sessionId };
    const taken = new Set(archive.files(session).map(({ file }) => file));
    let copy = 0;
    while (taken.has(archive.fileFor("here", session, role, copy))) copy++;

    const appender = archive.appender(archive.fileFor("here", session, role, copy), 0);
    appender.describe({ type: "stream", ...session, role, format, sourcePath, origin: null });
    const source = {
      format,
      lines: (cursor, batchBytes) => readLines(sourcePath, cursor, { batchBytes }),
      bytes: () => readFileSync(sourcePath),
    };
    const stamp = { generation: 0, modifiedAt: statSync(sourcePath).mtimeMs, redaction: redactor.version };
    for (const { content, line, sourceBytes, cursor } of framesOf(source, null, redactor))
      appender.append({ ...stamp, line, sourceBytes, cursor }, content);
    appender.close();
  }
}

const { files, bytes, damaged } = await verifyArchive(folder, { deep: true });
console.log(`Kept ${files} files in ${Math.ceil(bytes / 1000)} KB. Damaged: ${damaged.length}.`);
