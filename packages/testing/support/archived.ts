import { join } from "node:path";
import { Archive } from "@backtrail/archive";

export const hitsOf = async (memory, word, options = {}) =>
  (await memory.search(word, options)).results.flatMap(({ hits }) => hits);

/** How many hits each word has. */
export const countsOf = (memory, words) =>
  Promise.all(words.map(async (word) => (await hitsOf(memory, word)).length));

export function archivedFrames(home) {
  const archive = new Archive(join(home.data, "archive"));
  const files = [...archive.sessions()].flatMap((session) => archive.files(session));
  return files.flatMap(({ file }) =>
    [...archive.read(file)].flatMap((frame) =>
      frame.type === "data" ? { ...frame.descriptor, text: String(frame.content()) } : [],
    ),
  );
}

export const archivedText = (home) =>
  archivedFrames(home)
    .map(({ text }) => text)
    .join("");
