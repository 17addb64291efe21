import type { DigestedTurn, EventDigest } from "@backtrail/activity/digests";

/** What is packed of a turn or an event. A turn's session, and what later lines can change of it, are kept apart. */
type StoredDigest = (Omit<DigestedTurn, "abandoned" | "branch"> & { kind: "turn" }) | Omit<EventDigest, "id">;

/** Compresses a digest, which is mostly refs that share their start. */
export function packDigest(digest: StoredDigest): Uint8Array {
  // A copy, since a small buffer is a view of a larger one, all of which a thread would send.
  return new Uint8Array(
    process.getBuiltinModule("node:zlib").deflateRawSync(JSON.stringify(digest), { level: 1 }),
  );
}

export function unpackDigest(data: Uint8Array): StoredDigest {
  try {
    return JSON.parse(process.getBuiltinModule("node:zlib").inflateRawSync(data).toString());
  } catch (cause) {
    throw new Error("A digest is corrupt.", { cause });
  }
}
