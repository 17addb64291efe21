import type { Detector } from "../span.js";
import { matchAt } from "../sticky.js";
import { GUTTER } from "./lines.js";
import { isSecretValue } from "./values.js";
import { hasMixedWord } from "./wording.js";

const PGPASS_NAME = String.raw`(?:[A-Za-z_][\w.@-]{0,63}|\*)`;
const PGPASS = new RegExp(
  String.raw`(?<=(?:(?:^|\n|\\n)${GUTTER}|["'])([\w.-]{1,200}|\*)):(\d{4,5}|\*):${PGPASS_NAME}:${PGPASS_NAME}:((?:\\:|[^\s:"'\x60\\]){3,200})(?=$|[\r\n"']|\\n| +[#>])`,
  "y",
);
/** grep puts a file and a line's number before what it found. */
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|[ch]|cpp|cs|php|md|txt|log|json|ya?ml|toml|css|html|sh|lock)$/;

/** Finds the password in a line of `.pgpass`: `host:port:database:user:password`. */
export function pgpassDetector(): Detector {
  return {
    anchors: { ":": String.raw`(?=(?:\d{4,5}|\*):${PGPASS_NAME}:${PGPASS_NAME}:)` },
    find(text, at) {
      const [line = "", host = "", port = "", password] = matchAt(PGPASS, text, at) ?? [];
      if (!password || !isSecretValue("password", password) || SOURCE_FILE.test(host)) return null;
      const isUsualPort = /^(?:\*|\d?[56]43\d|6543)$/.test(port);
      if (/^[\da-f:]+$/i.test(line) || !(isUsualPort || hasMixedWord(password))) return null;
      const end = at + line.length;
      return { start: end - password.length, end, rule: "password", byContext: true };
    },
  };
}

/** It starts from the mask of the key's id, so that it also serves text that earlier rules have masked. */
const AWS_SECRET =
  /-access-key\](?:[^\n]{0,40}?|\r?\n[^\n]{0,40}?)(?<=[\s,;:"'|])(?=[a-z\d+/]{0,39}[A-Z])([A-Za-z\d+/]{40})(?![\w+/=])/y;
/** The password's column comes before the key's id, or before the console's address. */
const AWS_PASSWORD =
  /(?<=(?:^|[\s→:+-])[\w.@+=-]{1,64},([^\s,]{8,128})),(?:\[REDACTED:aws-access-key\],|,{0,2}https:\/\/[\w-]{1,64}\.signin\.aws)/y;

/** Finds the secret key and the console password in a row of the CSV files that AWS hands out. */
export function awsRowDetector(): Detector {
  return {
    anchors: {
      "-": String.raw`(?=access-key\])`,
      ":": String.raw`(?<=,\[REDACTED:)(?=aws)|(?<=,https:)(?=//[\w-]{1,64}\.signin)`,
    },
    find(text, at) {
      if (text[at] === "-") {
        const secret = matchAt(AWS_SECRET, text, at)?.[1];
        if (!secret || !isSecretValue("token", secret)) return null;
        return { start: AWS_SECRET.lastIndex - 40, end: AWS_SECRET.lastIndex, rule: "aws-secret-key" };
      }
      const tail = /,+(?:https|\[REDACTED)$/.exec(text.slice(Math.max(0, at - 12), at))?.[0] ?? "";
      const end = at - tail.length;
      const password = matchAt(AWS_PASSWORD, text, end)?.[1];
      if (!password || !isSecretValue("password", password)) return null;
      return { start: end - password.length, end, rule: "password", byContext: true };
    },
  };
}
