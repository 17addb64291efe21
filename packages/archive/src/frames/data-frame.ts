import { joinRuns, type SplitContent } from "./base64-runs.js";
import { decompress } from "./codecs.js";
import type { DataDescriptor } from "./format.js";

/** What a data frame holds. It is unpacked when asked for. */
export interface FrameContent {
  content(): Buffer;
  /** One line, by its number in the generation and without its newline. Null when the frame lacks it. */
  line(number: number): Buffer | null;
}

/** Lines differ in length, so this much more is unpacked than a line's number suggests. */
const MARGIN = 0.1;

export function frameContent(descriptor: DataDescriptor, payload: Buffer, path: string): FrameContent {
  let whole: SplitContent | undefined;
  let isFirst = true;
  const unpacked = () => {
    whole ??= decompress(descriptor, payload, path);
    return whole;
  };
  return {
    content: () => joinRuns(unpacked()),
    line(number) {
      const index = number - descriptor.line;
      // A search wants one line of each frame, and unpacking is its largest fixed cost.
      const share = isFirst ? (index + 1) / (descriptor.cursor.line - descriptor.line) + MARGIN : 1;
      isFirst = false;
      if (index < 0) return null;
      const early = share < 1 && !whole ? lineOf(decompress(descriptor, payload, path, share), index) : null;
      return early ?? lineOf(unpacked(), index);
    },
  };
}

function lineOf(content: SplitContent, index: number): Buffer | null {
  let [start, end] = [0, -1];
  for (let line = 0; line <= index; line++) {
    start = end + 1;
    end = content.rest.indexOf(10, start);
    if (end < 0) return null;
  }
  return joinRuns(content, start, end);
}
