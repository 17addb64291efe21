import type { Detector } from "../span.js";
import { matchAt } from "../sticky.js";
import { isPlaceholder } from "./values.js";

/** The password runs to the last `@` before the path. It holds a `/` only if no `@` comes sooner. */
const CREDENTIALS =
  /(:\/\/[^\s/:"'`<>[]{0,128}:)(?!\d{1,5}[/?#,'])(?:([^\s/"`]{1,2048})|([^\s@"'`\\${]{1,128}))@[\w[$%{</-]/y;

/** Finds the password in `scheme://user:password@host`. */
export function urlDetector(): Detector {
  return {
    anchors: { ":": String.raw`(?=//[^\s/:"]{0,128}:(?!\d{1,5}[/" ]))` },
    find(text, at) {
      const [, user = "", plain, slashed] = matchAt(CREDENTIALS, text, at) ?? [];
      const password = plain ?? slashed;
      if (!password || isPlaceholder(password)) return null;
      const start = at + user.length;
      return { start, end: start + password.length, rule: "url-password", byContext: true };
    },
  };
}
