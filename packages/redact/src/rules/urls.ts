import type { Detector } from "../span.js";
import { matchAt } from "../sticky.js";
import { isPlaceholder, looksRandom } from "./values.js";

/** The password runs to the last `@` before the path. It holds a `/` only if no `@` comes sooner. */
const CREDENTIALS =
  /(:\/\/[^\s/:"'`<>[]{0,128}:)(?!\d{1,5}[/?#,'])(?:([^\s/"`]{1,2048})|([^\s@"'`\\${]{1,128}))@[\w[$%{</-]/y;

/** A long user with no password, or with one that only fills the place, is a token. */
const TOKEN_AS_USER = /:\/\/([\w%=+~-]{16,512})(?::(?:x-oauth-basic|x|X|api_token)?)?@[\w[]/y;
/** What documentation writes. */
const STAND_INS = /^(?::\/\/)?<?user(?:name)?>?[:/](?:pass(?:word|wd)?|pwd?|token)$/i;

/** Finds the password in `scheme://user:password@host`, and the token in `scheme://token@host`. */
export function urlDetector(): Detector {
  return {
    anchors: { ":": String.raw`(?=//(?:[^\s/:"]{0,128}:(?!\d{1,5}[/" ])|[\w%=+~-]{16,512}@))` },
    find(text, at) {
      const token = matchAt(TOKEN_AS_USER, text, at)?.[1];
      if (token && looksRandom(token) && /[A-Za-z\d]{12}/.test(token))
        return { start: at + 3, end: at + 3 + token.length, rule: "token", byContext: true };

      const [, user = "", plain, slashed] = matchAt(CREDENTIALS, text, at) ?? [];
      const password = plain ?? slashed;
      if (!password || isPlaceholder(password) || STAND_INS.test(user + password)) return null;
      const [start, end] = [at + user.length, at + user.length + password.length];
      // In `docker://image:tag@sha256:…` a digest follows.
      if (password === "x-oauth-basic" || /^@sha\d{3}:/.test(text.slice(end, end + 8))) return null;
      return { start, end, rule: "url-password", byContext: true };
    },
  };
}

const GO_DSN = /(?<=(?:^|[\s"'`=(])([\w.%-]{1,64}:)([^\s"'`]{1,128}?))@(?:tcp[46]?|unix|cloudsql)\(/y;
const ORACLE_DSN =
  /(?<=(?:oracle:(?:thin|oci):|\b(?:sqlplus|sqlldr|expdp|impdp|rman target) (?:-\w{1,8} ){0,3}["']?)([\w$#]{1,64}\/)([^\s"'`@]{1,128}))@/y;

/** Finds the password in addresses without a scheme: `user:password@tcp(host)` and Oracle's `user/password@host`. */
export function dsnDetector(): Detector {
  return {
    anchors: {
      "@": String.raw`(?=tcp[46]?\(|unix\(|cloudsql\()|(?<=\w/[^\s@/]{1,128}@)(?<=(?:oracle:|sql|pdp |rman )[^@]{1,220}@)`,
    },
    find(text, at) {
      const [, user = "", password] = matchAt(GO_DSN, text, at) ?? matchAt(ORACLE_DSN, text, at) ?? [];
      if (!password || isPlaceholder(password) || STAND_INS.test(user + password)) return null;
      // With a scheme in front, the password is found as that of a URL.
      if (password.startsWith("//")) return null;
      return { start: at - password.length, end: at, rule: "url-password", byContext: true };
    },
  };
}
