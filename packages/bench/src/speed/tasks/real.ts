import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { History } from "../../history/generate.js";
import { Random } from "../../history/random.js";
import { bytesOf, copyFiles, sessionsIn, TRANSCRIPT_FOLDERS, transcriptsIn } from "../files.js";
import type { Vocabulary } from "./mix.js";

/** Questions are made of this many of the commonest words. */
const DRAWN_RANKS = 1000;

/**
 * Copies the transcripts of some homes into one, since measures append to them. The clients' settings and credentials
 * stay behind, and the repositories are read where they are.
 */
export function copyHistory(homes: string[], home: string): void {
  for (const from of homes) {
    const files = transcriptsIn(from);
    if (files.length === 0)
      throw new Error(`${from} has no transcripts in ${TRANSCRIPT_FOLDERS.join(", ")}.`);
    copyFiles(files, from, home);
  }
  const sessions = sessionsIn(home, "bytes").length;
  const history: History = { bytes: bytesOf(transcriptsIn(home)), sessions, echoed: "", needles: [] };
  writeFileSync(join(home, "needles.json"), JSON.stringify(history));
}

/** The words and the folders of a history, each by how often it occurs. */
export function vocabularyOf(home: string): Vocabulary {
  const [words, cwds] = [new Map<string, number>(), new Map<string, number>()];
  for (const { path } of transcriptsIn(home)) {
    const text = readFileSync(path, "utf8");
    for (const [word] of text.matchAll(/(?<= )[a-z]{4,14}(?= )/g))
      words.set(word, (words.get(word) ?? 0) + 1);
    const cwd = /"cwd":("[^"]+")/.exec(text)?.[1];
    if (cwd) cwds.set(cwd, (cwds.get(cwd) ?? 0) + 1);
  }
  const byCount = (counts: Map<string, number>) =>
    [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => key);
  const ranked = byCount(words);
  const random = new Random(1);
  return {
    ranked,
    draw: () => random.pick(ranked.slice(0, DRAWN_RANKS)),
    cwds: byCount(cwds).map((cwd) => JSON.parse(cwd)),
  };
}
