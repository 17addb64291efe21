import type { Core } from "../core.js";
import { printableDeep } from "../parts/text.js";
import type { Images, Outline, Suggestions } from "./schemas.js";

/** Methods of `Memory` for programs that show history piece by piece. They have no command. */
export interface BrowseMethods {
  /**
   * Lists the turns of a session or sub-agent from the index, so it stays quick however long the session is.
   *
   * @param target - A session id, a unique start of one, a ref or a `claude-history://` link.
   */
  outline(target: string): Promise<Outline>;
  /** The images that the transcript holds at a ref: those of a tool's result, or else those of the turn's prompt. */
  images(ref: string): Promise<Images>;
  /** Words of the history that complete the start of one. It takes at least two letters. */
  suggest(start: string): Promise<Suggestions>;
}

export function browseMethods({ readable }: Core): BrowseMethods {
  return {
    async outline(target) {
      const { outlineOf } = await import("./outline.js");
      return printableDeep((await readable()).read((view) => outlineOf(view, target)));
    },
    async images(ref) {
      const { imagesAt } = await import("./images.js");
      return (await readable()).read((view) => imagesAt(view, ref));
    },
    async suggest(start) {
      const { completionsOf } = await import("./suggest.js");
      return printableDeep((await readable()).read((view) => completionsOf(view, start)));
    },
  };
}
