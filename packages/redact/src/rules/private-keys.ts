import type { Detector, Span } from "../span.js";
import { endOf, matchAt } from "../sticky.js";

const RULE = "private-key";
/** Room between two lines of a key for gutters, file names, quotes and PEM headers. */
const MAX_GAP = 200;
const MARKER = /(?<=(-{0,5} ?(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?))-{1,5}/y;
const NEXT_PIECE = /-{0,5} ?(BEGIN|END) [A-Z\d ]{0,40}-{1,5}|[A-Za-z\d+/]{40}/;
const BASE64 = /[A-Za-z\d+/=]*/y;
/** The short last line of a key, behind a line number or a diff mark. */
const LAST_LINE = /(?:\s|\\{1,4}[rn]){1,16}(?:\d{1,7}[\t→:|-] ?)?[-+> ]{0,8}([A-Za-z\d+/=]{8,39})(?![\w -])/y;
const ONLY_BASE64 = /^(?:\s|\\+[rn])+[A-Za-z\d+/]{8}[A-Za-z\d+/=\s\\.]*$/;
const PREVIOUS_LINE = /(?<=([A-Za-z\d+/]{40,80})((?:(?!-----|PRIVATE KEY)[\s\S]){0,200}?))/y;

/** Finds PEM, OpenSSH and PGP private keys, also when their start or their end was cut off. */
export function privateKeyDetector(): Detector {
  return {
    anchors: { "-": "(?<=E KEY ?-|Y BLOCK-)" },
    find(text, at) {
      const marker = matchAt(MARKER, text, at);
      if (!marker) return null;
      const label = marker[1] ?? "";
      const span = { start: at - label.trimStart().length, end: MARKER.lastIndex, rule: RULE };
      return marker[2] === "BEGIN" ? extendDown(text, span) : extendUp(text, span);
    },
  };
}

function extendDown(text: string, header: Span): Span | null {
  let { end } = header;
  for (;;) {
    const piece = NEXT_PIECE.exec(text.slice(end, end + MAX_GAP));
    if (!piece || piece[1] === "BEGIN") break;
    const start = end + piece.index;
    if (piece[1] === "END") {
      // Code that only names both markers has no key between them.
      if (end === header.end && !ONLY_BASE64.test(text.slice(end, start))) return null;
      return { ...header, end: start + piece[0].length };
    }
    if (!looksEncoded(piece[0])) break;
    end = endOf(BASE64, text, start);
  }
  if (looksEncoded(matchAt(LAST_LINE, text, end)?.[1] ?? "")) end = LAST_LINE.lastIndex;
  return end === header.end ? null : { ...header, end };
}

function extendUp(text: string, footer: Span): Span | null {
  let { start } = footer;
  for (;;) {
    const [, line = "", gap = ""] = matchAt(PREVIOUS_LINE, text, start) ?? [];
    if (!looksEncoded(line)) break;
    start -= line.length + gap.length;
  }
  if (start === footer.start) return null;
  // The `n` of a `\n` is no part of the key.
  return { ...footer, start: text[start - 1] === "\\" ? start + 1 : start };
}

/** A hash, a word or a path has fewer than two capitals. */
function looksEncoded(run: string): boolean {
  return /[A-Z][^A-Z]*[A-Z]/.test(run);
}
