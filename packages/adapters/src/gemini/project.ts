import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonOf, objectOf, stringOf } from "../parsing/fields.js";

/** The directory that a folder of `tmp/` stands for. Its name is a short one, or the SHA-256 of the path. */
export function directoryOf(root: string, project: string): string | undefined {
  const marked = stringOf(fileText(join(root, "tmp", project, ".project_root")).trim());
  if (marked) return marked;
  const known = Object.entries(objectOf(objectOf(jsonOf(fileText(join(root, "projects.json")))).projects));
  // Loaded here, since it would slow the start of every program that has no such folder.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return known.find(
    ([path, name]) => name === project || createHash("sha256").update(path).digest("hex") === project,
  )?.[0];
}

function fileText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
