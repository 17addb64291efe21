import type { Part } from "@backtrail/schema";
import { objectOf } from "../parsing/fields.js";
import { type Media, mediaOf } from "../parsing/parts.js";
import type { TranscriptRecord } from "../stream.js";

export function mediaIn(blocks: readonly TranscriptRecord[]): Media[] {
  return blocks.flatMap(({ mediaType, source }) => mediaOf(mediaType ?? objectOf(source).media_type));
}

/** The files that the client appended to a prompt which names them with `@`. */
export function attachmentsIn(text: string): Part[] {
  return text.split("</file_content>").flatMap((piece): Part[] => {
    const found = /<file_content path="([^"\n]*)">/.exec(piece);
    if (!found) return [];
    return [
      { type: "attachment", path: found[1] ?? "", text: piece.slice(found.index + found[0].length).trim() },
    ];
  });
}
