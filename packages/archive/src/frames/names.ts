const LONGEST_NAME = 120;

/**
 * A file name that is safe on every system: it cannot leave its folder, and two ids never differ by case alone.
 * One that would be too long ends in `~` and a hash, and cannot be decoded.
 */
export function encodeName(id: string): string {
  const isReservedOnWindows = /^(?:con|prn|aux|nul|com\d|lpt\d)$/.test(id);
  const unsafe = isReservedOnWindows ? /^./g : /[^a-z0-9_-]/gu;
  const name = id.replace(unsafe, (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&"));
  if (name.length > 0 && name.length <= LONGEST_NAME) return name;
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${name.slice(0, LONGEST_NAME - 20)}~${hash.toString(16)}`;
}

/** Null when `name` was shortened, or is none of ours. */
export function decodeName(name: string): string | null {
  try {
    const id = decodeURIComponent(name);
    return encodeName(id) === name ? id : null;
  } catch {
    return null;
  }
}
