/** Node's crypto module is loaded on first use, since it would add a twentieth to every search. */
export function sha256(...pieces: (string | Uint8Array)[]): Buffer {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest();
}
