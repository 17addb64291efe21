import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ArchiveFile } from "@backtrail/archive";
import { filesIn, type Home, temporaryHome } from "./home.js";
import type { Transcript } from "./transcripts.js";

export const MASK = "[REDACTED:forgotten]";

/** The files below a folder that hold a text: in any case, as the index has it, and compressed or not. */
export function filesWith(folder: string, text: string) {
  return filesIn(folder).filter((name) => {
    // Reading a lock would release it.
    if (/\.lock$|-shm$/.test(name)) return false;
    const bytes = readFileSync(join(folder, name));
    const frames = name.endsWith(".bta") ? ArchiveFile.parse(bytes, name).frames : [];
    const unpacked = frames.flatMap((frame) => (frame.type === "data" ? [frame.content()] : []));
    return [bytes, ...unpacked].some((each) => String(each).toLowerCase().includes(text.toLowerCase()));
  });
}

/** A hash of every file below some folders. */
export function hashesOf(...folders: string[]) {
  const paths = folders
    .filter(existsSync)
    .flatMap((folder) => filesIn(folder).map((name) => join(folder, name)));
  return Object.fromEntries(
    paths.map((path) => [path, createHash("sha1").update(readFileSync(path)).digest("hex")]),
  );
}

/** The folders of a data folder that cannot be made again. */
export const truthOf = ({ data }: Home) => ["archive", "events", "wiki"].map((name) => join(data, name));

export const fileIn = (folder: string, ending: string) =>
  join(
    folder,
    filesIn(folder).find((name) => name.replaceAll("\\", "/").endsWith(ending)),
  );

/** Two machines, each with a memory, and the folder that they share. */
export async function twoMachines(onA: Transcript[] = [], onB: Transcript[] = []) {
  const [homeA, homeB] = [temporaryHome(...onA), temporaryHome(...onB)];
  const [a, b] = [await homeA.open(), await homeB.open()];
  const shared = temporaryHome().at("shared");
  const syncAll = async () => {
    for (const memory of [a, b, a]) await memory.sync(shared);
  };
  return { homeA, homeB, a, b, shared, syncAll };
}

export const idsOf = async (memory) =>
  (await memory.sessions({ limit: Infinity })).map(({ sessionId }) => sessionId).sort();
