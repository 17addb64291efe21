import { join } from "node:path";
import { stringOf } from "../parsing/fields.js";
import { headRecords } from "../reading/head.js";
import type { StreamIdentity } from "../stream.js";

/** A file's name is the session's start and then its id. */
const START = /^\d{4}-\d\d-\d\dT[\d-]+Z_/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Sessions lie in `sessions/<directory>/`, or straight in a folder that the user chose for them. */
export function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  if (isDirectory) return segments[0] === "sessions" && segments.length <= 2;
  return /^[^.].*\.jsonl$/.test(segments.at(-1) ?? "");
}

/** Extensions keep logs of their own here, so a file counts only with a session's header or name. */
export function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const path = join(root, ...segments);
  const [first] = headRecords(path);
  const id = first?.type === "session" ? stringOf(first.id) : undefined;
  if (!first || (!id && !START.test(segments.at(-1) ?? ""))) return [];
  return [{ sessionId: id && UUID.test(id) ? id : sessionAt(path), role: "main", format: "lines" }];
}

/** The session in a file, by its name. An id that the user chose is unique only in one directory, so it keeps its time. */
export function sessionAt(path: string): string {
  const name = (path.split(/[\\/]/).at(-1) ?? "").replace(/\.jsonl$/, "");
  return UUID.test(ownIdOf(name)) ? ownIdOf(name) : name;
}

/** The id by which pi itself knows a session. */
export function ownIdOf(sessionId: string): string {
  return sessionId.replace(START, "");
}
