import { statOf } from "@backtrail/schema/files";
import { failureOf } from "@backtrail/store";
import { readNotes } from "../../core/notes.js";
import type { Workspace } from "../../core/workspace.js";
import { some, topic } from "./check.js";
import type { DoctorCheck } from "./schemas.js";

/**
 * A refresh names an unreadable file once. Here it is named for as long as it stays so.
 *
 * @param failed - What `doctor` itself could not read.
 */
export function checkUnreadable(workspace: Workspace, failed: readonly string[]): DoctorCheck[] {
  const known = knownFailures(workspace);
  const paths = [...new Set([...failed, ...Object.keys(known).filter(statOf)])];
  if (paths.length === 0) return [];
  const [cause] = paths.flatMap((path) => known[path] ?? []);
  return [
    topic("providers").warning(
      `Cannot read ${some(paths)}${cause ? ` (${cause})` : ""}`,
      "Check their owner and permissions, or mend them. Then run `backtrail index`.",
    ),
  ];
}

function knownFailures(workspace: Workspace): Record<string, string> {
  try {
    return workspace.index()?.read(readNotes)?.unreadable ?? {};
  } catch (error) {
    // A damaged index is a finding of its own.
    if (failureOf(error) !== "corrupt") throw error;
    return {};
  }
}
