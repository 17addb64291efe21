import { readFileSync } from "node:fs";
import { transcriptsIn } from "../files.js";

/** The least that any indexer must do: read every file and parse every line. Returns how many there were. */
export function parseEverything(home: string): number {
  let lines = 0;
  for (const { path } of transcriptsIn(home)) {
    const bytes = readFileSync(path);
    for (let from = 0, to = bytes.indexOf(10); to >= 0; from = to + 1, to = bytes.indexOf(10, from)) {
      JSON.parse(bytes.toString("utf8", from, to));
      lines++;
    }
  }
  return lines;
}
