// Text is put together with private marks for its colours. They become escapes only after every control
// character has been taken out, so that nothing from a transcript can pass for one.
const CODES = { bold: "1", dim: "2", accent: "36", warning: "33", match: "1;33" };

export type Style = Record<keyof typeof CODES, (text: string) => string> & {
  isColoured: boolean;
  /** Makes text safe to print, and colours it if that is wanted. */
  finish(text: string): string;
};

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function createStyle(isColoured: boolean): Style {
  const mark = `\ue000${Math.random()}\ue000`;
  const paint = (code: string) => (text: string) =>
    isColoured && text ? `${mark}[${code}m${text}${mark}[0m` : text;
  return {
    isColoured,
    bold: paint(CODES.bold),
    dim: paint(CODES.dim),
    accent: paint(CODES.accent),
    warning: paint(CODES.warning),
    match: paint(CODES.match),
    finish: (text) => text.replace(CONTROLS, "").replaceAll(mark, "\x1b"),
  };
}

/** JSON escapes most control characters, but not all that a terminal acts on. */
export function safeJson(value: unknown, isLine = false): string {
  return JSON.stringify(value, null, isLine ? 0 : 2).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
