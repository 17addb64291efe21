import { normalizeDirectory } from "@backtrail/schema/log";
import type { View } from "../core/workspace.js";

/** The rows of the sessions of the project that this process runs in. The home folder is no project. */
export function currentProject({ snapshot, settings }: View): number[] {
  let directory: string;
  try {
    directory = normalizeDirectory(process.cwd());
  } catch {
    // The folder has been deleted.
    return [];
  }
  const home = `${normalizeDirectory(settings.home)}/`;
  const enclosing = directory.split("/").map((_, at, names) => names.slice(0, at + 1).join("/"));
  return snapshot.sessions.ofProjectAt(enclosing.filter((each) => !home.startsWith(`${each}/`)));
}
