/** The array itself if it has `length` items, or else a longer one that starts with the same. */
export function withRoom<Items extends Uint8Array | Int32Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const size = Math.max(items.length * 2, length);
  const grown = items instanceof Int32Array ? new Int32Array(size) : new Uint8Array(size);
  grown.set(items);
  return grown as Items;
}
