import { sep } from "node:path";
import { applyCopyMerge, planCopyMerges, type Sources } from "@backtrail/archive";
import type { SessionKey } from "@backtrail/schema";
import { statOf } from "@backtrail/schema/files";
import type { Index, IndexWriter } from "@backtrail/store";
import { readNotes } from "../../core/notes.js";
import { sourceFrames } from "../../core/parts/source-frames.js";
import type { Settings } from "../../core/settings.js";
import type { Tools } from "../tools.js";

/**
 * Keeps once what several machine ids have archived. The sessions leave the index first, so that it never points
 * into a file that is gone, and the look at every file that follows brings them back.
 *
 * @param sessions - Default: all.
 */
export function mergeCopies(
  settings: Settings,
  tools: Tools,
  index: Index,
  writer: IndexWriter,
  sessions?: readonly SessionKey[],
): void {
  const { data, machine } = tools.setup;
  const merges = machine === null ? [] : planCopyMerges(data, machine, sourcesOf(settings, tools), sessions);
  if (merges.length === 0) return;
  const notes = index.read(readNotes);
  if (notes) {
    for (const { session } of merges) writer.removeSession(session);
    writer.setNote("refresh", JSON.stringify({ ...notes, complete: false }));
    writer.commit();
  }
  for (const merge of merges) applyCopyMerge(data, merge);
}

function sourcesOf({ roots }: Settings, { redactor }: Tools): Sources {
  return {
    has: ({ provider, sourcePath }) =>
      roots.some((root) => root.provider === provider && sourcePath.startsWith(root.path + sep)) &&
      statOf(sourcePath) !== null,
    continues({ sourcePath: path, sessionId, role, format }, cursor) {
      const source = { path, stream: { sessionId, role, format }, size: 0, modifiedAt: 0 };
      try {
        const [next] = sourceFrames(source, cursor, redactor, null);
        return !next?.restarted;
      } catch {
        // The refresh will meet the same error, and report it.
        return false;
      }
    },
  };
}
