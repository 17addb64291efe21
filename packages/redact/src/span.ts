/** A stretch of text that holds a secret. */
export interface Span {
  start: number;
  end: number;
  /** The name that the mask shows. */
  rule: string;
  /** Set when the rule went by the words around the secret. One that knows its shape names the mask. */
  byContext?: boolean;
  /** What stands on each side of the mask. A JSON number needs quotes to stay JSON. */
  quote?: string;
}

/** Finds one family of secrets, starting from single characters. */
export interface Detector {
  /**
   * Regex sources by the character that they start from: each must hold just after that character wherever
   * `find` would succeed, also while the text is still JSON-escaped.
   */
  anchors: Record<string, string>;
  /** The secret that the anchor character at `at` belongs to. A miss may read only a bounded stretch. */
  find(text: string, at: number): Span | null;
}

/** Finds secrets in all of a text. */
export interface Scanner {
  /** False only when `text` has no secret, whether it is read as it stands or with its JSON escapes undone. */
  mayHoldSecret(text: string): boolean;
  /** The secrets in `text`, in no order and perhaps overlapping. */
  scan(text: string): Span[];
}

/** Spans of a piece of text, as spans of the text in which that piece begins at `offset`. */
export function shifted(spans: readonly Span[], offset: number): Span[] {
  return spans.map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
}

/** Sorts spans and joins those that overlap. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) {
      merged.push({ ...span });
      continue;
    }
    last.end = Math.max(last.end, span.end);
    if (last.byContext && !span.byContext) Object.assign(last, { rule: span.rule, byContext: false });
  }
  return merged;
}

/** Replaces sorted, separate spans with masks. */
export function applyMasks(text: string, spans: readonly Span[]): string {
  let masked = "";
  let from = 0;
  for (const { start, end, rule, quote = "" } of spans) {
    masked += `${text.slice(from, start)}${quote}[REDACTED:${rule}]${quote}`;
    from = end;
  }
  return masked + text.slice(from);
}

/** Cuts the masks that `text` already has out of sorted, separate spans, so that none is masked again. */
export function outsideMasks(text: string, spans: Span[]): Span[] {
  if (spans.length === 0 || !text.includes("[REDACTED:")) return spans;
  const masks = text.matchAll(/\[REDACTED:[a-z\d-]{1,40}\]/g);
  const pieces: Span[] = [];
  let mask = masks.next().value;
  for (const span of spans) {
    let { start } = span;
    while (mask && mask.index < span.end) {
      const maskEnd = mask.index + mask[0].length;
      if (mask.index > start) pieces.push({ ...span, start, end: mask.index });
      start = Math.max(start, maskEnd);
      if (maskEnd > span.end) break;
      mask = masks.next().value;
    }
    if (start < span.end) pieces.push({ ...span, start });
  }
  return pieces;
}
