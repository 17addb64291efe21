import { type Part, RECALL_START } from "@backtrail/schema";
import { invalidValue } from "@backtrail/schema/options";
import type { View } from "../../core/workspace.js";
import { findPlace } from "./place.js";
import type { Images } from "./schemas.js";

/** How each format starts, in base64. The bytes decide, so a mislabelled SVG or page is never passed on. */
const SIGNATURES = {
  "image/png": "iVBORw0KGg",
  "image/jpeg": "/9j/",
  "image/gif": "R0lGOD",
  "image/webp": "UklGR",
};
/** The start of a JSON string or data URL that holds such an image, whichever client wrote the record. */
const ENCODED = new RegExp(`(?<="|;base64,)(?:${Object.values(SIGNATURES).join("|")})`, "g");
const NOT_BASE64 = /[^A-Za-z\d+/=]/;
const SHORTEST = 32;

export function imagesAt(view: View, ref: string): Images {
  const { conversation, agentId, turn: number, callId } = findPlace(view, ref);
  if (number === null) throw invalidValue("The ref", ref, "that of a turn or of a tool's result");
  const isWanted = (part: Part | null) =>
    callId === null ? part?.type === "prompt" : part?.type === "toolResult" && part.callId === callId;
  const found = conversation
    .turns(agentId, number)
    .flatMap((turn) => view.snapshot.turns.parts(turn))
    .filter((record) => isWanted(view.parts.read(record)))
    .flatMap(({ file, frame, format, line }) =>
      encodedIn(view.parts.text(file, frame, format === "lines" ? line : null) ?? ""),
    );
  // Claude Code writes an image that it reads twice on one line.
  const images = [...new Set(found)].flatMap((data) =>
    Object.entries(SIGNATURES).flatMap(([mediaType, start]) =>
      data.startsWith(start) ? { mediaType, data } : [],
    ),
  );
  return { marker: RECALL_START, images };
}

function encodedIn(json: string): string[] {
  return [...json.matchAll(ENCODED)]
    .map(({ index }) => json.slice(index, json.indexOf('"', index)))
    .filter((data) => data.length >= SHORTEST && !NOT_BASE64.test(data));
}
