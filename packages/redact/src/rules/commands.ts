import type { Detector } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { isPlaceholder, isSecretValue, JUDGED_LENGTH } from "./values.js";

const PASSWORD_FLAG =
  /(?:(?<=\bcurl\b(?:[^\n|;]|\\\n){0,300} )(?:-u ?|--user[ =])["']?[^\s:"']{0,64}:|(?<=\b(?:mysql|mariadb)[a-z]{0,5}\b[^\n|;]{0,200} )-p["']?|(?<=\b(?:sshpass|docker login[^\n|;]{0,200}) )-p ["']?)([^\s"'`\\]{3,200})/y;

/** Finds passwords behind the one-letter flags of curl, mysql, sshpass and docker. */
export function commandDetector(): Detector {
  return {
    anchors: {
      "-": "(?=[up]|-user)(?<= -)(?<=(?:curl|mysql|mariadb|sshpass|docker login)[^|;]{1,400})",
    },
    find(text, at) {
      const password = matchAt(PASSWORD_FLAG, text, at)?.[1];
      if (!password || isPlaceholder(password)) return null;
      const end = PASSWORD_FLAG.lastIndex;
      return { start: end - password.length, end, rule: "password", byContext: true };
    },
  };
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
