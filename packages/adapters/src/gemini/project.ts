import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";

/** A JSON string that is an absolute path. */
const PATH = /"(?:\/|[A-Za-z]:\\\\)(?:[^"\\]|\\\\){0,1000}"/g;

/**
 * The directory that a folder of `tmp/` stands for. Its name is a short one, or the SHA-256 of the path.
 *
 * @param chat - The path of a chat in that folder.
 */
export function directoryOf(root: string, project: string, chat: string): string | undefined {
  const marked = stringOf(fileText(join(root, "tmp", project, ".project_root")).trim());
  if (marked) return marked;
  const known = Object.entries(objectOf(objectOf(jsonOf(fileText(join(root, "projects.json")))).projects));
  // Loaded here, since it would slow the start of every program that has no such folder.
  const { createHash } = process.getBuiltinModule("node:crypto");
  const isHashed = (path: string) => createHash("sha256").update(path).digest("hex") === project;
  const listed = known.find(([path, name]) => name === project || isHashed(path))?.[0];
  // Old clients keep only the hash, but that proves which start of a path in the chat is the directory.
  return listed ?? (/^[\da-f]{64}$/.test(project) ? foldersIn(fileText(chat)).find(isHashed) : undefined);
}

/** Every absolute path in a text of JSON, and every folder above one. */
function foldersIn(json: string): string[] {
  const paths = [...new Set(json.match(PATH))].flatMap((literal) => stringOf(jsonOf(literal)) ?? []);
  const starts = (path: string) => Array.from(path.matchAll(/[\\/]|$/g), ({ index }) => path.slice(0, index));
  return [...new Set(paths.flatMap(starts))];
}

function fileText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
