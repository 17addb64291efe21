import type { Detector } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { type TokenShape, tokenShapes } from "./token-shapes.js";
import { isSecretValue, JUDGED_LENGTH } from "./values.js";

/** A token starts a word, or follows an escape: `\n`, `\u0020`, `%3D` or a terminal colour. */
const BOUNDARY = String.raw`(?:^|[^A-Za-z\d]|\\[nrtbf]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{0,12}m)`;
const SEPARATORS = "-_.";

/** Finds the keys and tokens that providers mark with a prefix. */
export function tokenDetector(): Detector {
  const byAnchor = new Map<string, TokenShape[]>();
  for (const shape of tokenShapes()) {
    const anchor = shape[1].slice(-1);
    byAnchor.set(anchor, [...(byAnchor.get(anchor) ?? []), shape]);
  }
  const compiled = new Map<TokenShape, RegExp>();

  return {
    anchors: Object.fromEntries([...byAnchor].map(([anchor, shapes]) => [anchor, anchorOf(anchor, shapes)])),
    find(text, at) {
      if (isInsideBlob(text, at)) return null;
      for (const shape of byAnchor.get(text.charAt(at)) ?? []) {
        const [rule, head, tail] = shape;
        const pattern = compiled.get(shape) ?? new RegExp(`(?<=${BOUNDARY}(${head}))${tail}`, "y");
        compiled.set(shape, pattern);
        const match = matchAt(pattern, text, at + 1);
        if (!match) continue;
        const end = pattern.lastIndex;
        const start = match[2] ? end - match[2].length : match.index - (match[1]?.length ?? 0);
        return { start, end, rule };
      }
      return null;
    },
  };
}

/** Kept small, because compiling the trigger is most of a hook's cost. */
function anchorOf(anchor: string, shapes: TokenShape[]): string {
  if (SEPARATORS.includes(anchor)) {
    const heads = new Set(shapes.map(([, head]) => head));
    return `(?=[\\w./+=-]{16})(?<=${[...heads].join("|")})`;
  }
  return shapes
    .map(([, head, , peek]) => (peek ? `(?=${peek})(?<=${head})` : `(?<=${BOUNDARY}${head})`))
    .join("|");
}

const BLOB = /(?<=[A-Za-z\d+/]{72}|[\w-]{72})/y;

/** Images and encrypted text are long enough to hold any prefix by chance. */
function isInsideBlob(text: string, at: number): boolean {
  return matchAt(BLOB, text, at) !== null;
}

const BEARER = /Bearer {1,8}(?=[\w.~+/-]{16})/y;
const CREDENTIAL = /[\w.~+/=-]*/y;

/** Finds a bearer token whose header is named elsewhere, as in `setHeader(name, "Bearer …")`. */
export function bearerDetector(): Detector {
  return {
    anchors: { B: "(?=earer )" },
    find(text, at) {
      const start = endOf(BEARER, text, at);
      const head = text.slice(start, start + JUDGED_LENGTH);
      if (start === at || !isSecretValue("token", head.slice(0, endOf(CREDENTIAL, head, 0)))) return null;
      return { start, end: endOf(CREDENTIAL, text, start), rule: "authorization", byContext: true };
    },
  };
}
