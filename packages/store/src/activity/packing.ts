import type { DigestedTurn, EventDigest } from "@backtrail/activity/digests";

/** What is packed of a turn or an event. A turn's session, and what later lines can change of it, are kept apart. */
type StoredDigest = (Omit<DigestedTurn, "abandoned" | "branch"> & { kind: "turn" }) | Omit<EventDigest, "id">;

/** JSON, or else its compressed bytes. */
export type PackedDigest = string | Uint8Array;

/** Setting up the compressor costs more than all else that is done with a digest this short, as most events' are. */
const SHORTEST_COMPRESSED = 1000;

/** Compresses a long digest, which is mostly refs that share their start. */
export function packDigest(digest: StoredDigest): PackedDigest {
  const json = JSON.stringify(digest);
  if (json.length < SHORTEST_COMPRESSED) return json;
  // A copy, since a small buffer is a view of a larger one, all of which a thread would send.
  return new Uint8Array(process.getBuiltinModule("node:zlib").deflateRawSync(json, { level: 1 }));
}

export function unpackDigest(data: PackedDigest): StoredDigest {
  try {
    return JSON.parse(
      typeof data === "string" ? data : process.getBuiltinModule("node:zlib").inflateRawSync(data).toString(),
    );
  } catch (cause) {
    throw new Error("A digest is corrupt.", { cause });
  }
}
