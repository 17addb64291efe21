import type { ListKey } from "@backtrail/schema";
import type { WhyResult } from "../schemas.js";
import type { OpenedGraph } from "../source.js";

/** How many turns and commits changed any of these files. */
export function changesTo({ store }: OpenedGraph, files: readonly ListKey[]): number {
  return store.sizeOfAll(files.map((file) => ({ ...file, kind: "changed" })));
}

/** A file, or a folder with its files, as an answer names it. */
export function pathOf(
  source: OpenedGraph,
  path: string,
  files: readonly ListKey[],
): WhyResult["paths"][number] {
  const [first] = files as [ListKey];
  const project = source.store.latest(first, 1)[0]?.project ?? "";
  return { project, projectId: first.scope, path, changes: changesTo(source, files) };
}
