// Neither function uses a crypto module: they run in browsers, and loading one slows every hook.

/** Twelve random base-36 characters. Unique enough for ids, but not secret. */
export function randomId(): string {
  return Array.from({ length: 12 }, () => Math.floor(Math.random() * 36).toString(36)).join("");
}

/** Fourteen base-36 characters that depend on `text` alone. Stored ids rest on it, so it never changes. */
export function contentId(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    high = Math.imul(high ^ text.charCodeAt(i), 0x85ebca6b);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0xc2b2ae35);
    low ^= low >>> 13;
  }
  return [high, low].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join("");
}
