import { dirname, join } from "node:path";
import type { Workspace } from "../../../core/workspace.js";
import type { NoteStore } from "../note.js";

/** The graphs of workspaces that can keep none on disk. */
export const graphsInMemory = new WeakMap<Workspace, NoteStore>();

export function graphPath({ settings }: Workspace): string {
  return join(dirname(settings.paths.index), "graph.db");
}
