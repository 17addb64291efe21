import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Archive } from "@backtrail/archive";
import { filesIn, type Home } from "./home.js";

/** Every byte that Backtrail has written, and its archive decompressed, in lower case as the index has it. */
export function storedText({ data }: Home) {
  const archive = new Archive(join(data, "archive"));
  const frames = [...archive.sessions()]
    .flatMap((session) => archive.files(session))
    .flatMap(({ file }) => [...archive.read(file)]);
  const own = filesIn(data).filter((path) => path !== "config.json" && !path.endsWith("own.jsonl"));
  const bytes = [
    ...own.map((path) => readFileSync(join(data, path))),
    ...frames.flatMap((frame) => (frame.type === "data" ? [frame.content()] : [])),
  ];
  return Buffer.concat(bytes).toString("latin1").toLowerCase();
}
