import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Whether an error says that a path does not exist. */
export function isMissing(error: unknown): boolean {
  const code = (error as NodeJS.ErrnoException | null)?.code;
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Null when the path leads nowhere, or may not be looked at. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** Null when there is no such file. */
export function readIfThere(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** What lies below a folder, by paths with forward slashes. Links are listed apart, and never followed. */
export function listFiles(
  root: string,
  isEntered: (folder: string) => boolean = () => true,
): { files: string[]; links: string[] } {
  const found = { files: [] as string[], links: [] as string[] };
  const visit = (folder: string) => {
    let entries: Dirent[];
    try {
      entries = readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (isMissing(error)) return;
      throw error;
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = folder + entry.name;
      if (!entry.isDirectory()) found[entry.isFile() ? "files" : "links"].push(path);
      else if (isEntered(path)) visit(`${path}/`);
    }
  };
  visit("");
  return found;
}

/** Whether a path below `root` is a link, or leads through one. */
export function crossesLink(root: string, name: string): boolean {
  let path = root;
  return name.split("/").some((segment) => {
    path = join(path, segment);
    try {
      return lstatSync(path).isSymbolicLink();
    } catch (error) {
      if (isMissing(error)) return false;
      throw error;
    }
  });
}

/** Whether `path` is `folder` or lies below it, links resolved. Neither need exist. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(realPath(folder), realPath(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    const parent = dirname(resolve(path));
    return parent === resolve(path) ? parent : join(realPath(parent), basename(path));
  }
}
