import { readFileSync } from "node:fs";
import { transcriptsIn } from "../files.js";

/** The least that any indexer must do: read every file and parse every line. Returns how many there were. */
export function parseEverything(home: string): number {
  let lines = 0;
  for (const { path } of transcriptsIn(home)) {
    if (!path.endsWith(".jsonl")) continue;
    const bytes = readFileSync(path);
    for (let from = 0, to = bytes.indexOf(10); to >= 0; from = to + 1, to = bytes.indexOf(10, from)) {
      try {
        JSON.parse(bytes.toString("utf8", from, to));
        lines++;
      } catch {
        // Real transcripts have damaged lines.
      }
    }
  }
  return lines;
}
