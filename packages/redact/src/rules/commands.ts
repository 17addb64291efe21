import type { Detector, Span } from "../span.js";
import { matchAt } from "../sticky.js";
import { inArgument } from "./literals.js";

/** A program, and what stands right before its secret argument. Both are regex sources; the second starts at a `-`. */
type Flag = readonly [program: string, lead: string, rule?: "secret" | "cookie"];

const USER = String.raw`(?:\\*["'])?[^\s:%"']{0,64}`;
const FLAGS: Flag[] = [
  ["curl", `(?:-[A-Za-z]{0,4}[uU] ?|--(?:proxy-)?user[ =])${USER}:`],
  ["curl", "-b ", "cookie"],
  ["https?|xh", `(?:-a |--auth[ =])${USER}:`],
  ["mysql[a-z]{0,7}|mariadb(?:-[a-z]{1,7})?", String.raw`-p(?!(?:erm|rint[0f]?|ath|rune)\b|\d+:\d)`],
  ["7za?|unrar|rar", "-p"],
  ["sshpass", "(?<=sshpass )-p ?"],
  [
    "(?:docker|podman|buildah|skopeo|nerdctl|oras|crane auth|registry|az|acr|oc|cf|cr|fly|argocd) login",
    "-p[ =]",
  ],
  ["mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|twine upload", "-p "],
  ["(?:redis|valkey|keydb)-cli", "-a "],
  ["sqlcmd|bcp|osql|isql|ipmitool|mosquitto_[ps]ub|zip|unzip", "-P ?"],
  ["ldap[a-z]{3,6}|security add-[a-z]{7,8}-password", "-w "],
  ["ssh-keygen", "-[NP] "],
  ["smbclient|rpcclient", `(?:-U ?|--user[ =])${USER}%`],
  ["lftp", `-u ${USER.replace("%", ",")},`],
  ["openssl", String.raw`-pass(?:in|out|word)? (?:\\*["'])?pass:|-k `],
  [
    "htpasswd",
    String.raw`-(?=[A-Za-z]{0,4}n)[A-Za-z]{0,4}b[A-Za-z]{0,4} \S{1,64} |-[A-Za-z]{0,4}b[A-Za-z]{0,4} \S{1,200} \S{1,64} `,
  ],
  ["secret set", "-b ?|--(?:body|value)[ =]", "secret"],
  ["secretsmanager", String.raw`--secret-string[ =](?!\W{0,4}\{)`, "secret"],
  [
    "put-parameter",
    String.raw`(?:(?<=SecureString\b[^\n]{0,200})|(?=[^\n]{0,300}SecureString))--value[ =]`,
    "secret",
  ],
];
/** Keep in step with {@link FLAGS}: a piece of each program's name, for the scan of all text. */
const PROGRAM_HINT = `curl|https? |xh |mysql|mariadb|7z|rar |sshpass| login|mongo|cqlsh|cypher-|twine|-cli|sql|bcp |ipmi|mosquitto|zip |ldap|-password|keygen|client |lftp|openssl|htpasswd|secret set|secretsm|put-param`;
/** A program's name is no program as part of a path or an image, or as what another command looks for. */
const AS_COMMAND = String.raw`(?:^|[^\w./:@-]|\\n|bin/|\./|^-|\n-)(?<!(?:-i?name|-user|-group|\bssh|\bfind|\bls|\bcd|\bgrep)[ =])`;
const ARGUMENTS = String.raw`(?:\.exe)?(?= )(?:[^\n|;&\x60]|&(?![& ])|\\\r?\n|(?<=["'][^\n"']{0,120})[;|](?=[^\n"']{0,120}["'] )){0,300} `;

/** Commands that take a password by position, or from a pipe. The group is what stands between it and the anchor. */
const ECHO = String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) `;
const PIPED = new RegExp(
  String.raw`(?<=${ECHO}((?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']{1,200}) ?))\| ?(?:sudo -S|(?:sudo )?(chpasswd)|[^\n|;]{0,120}(?:--password-stdin|--with-token|passwd --stdin|secret (?:set|put|create)|secrets (?:create|versions add)))`,
  "y",
);
const POSITIONAL =
  /(?<=ConvertTo)-SecureString (?:-String |-AsPlainText |-Force ){0,3}(?=["'])|(?<=rabbitmqctl (?:add|change))_(?:user|password) \S{1,64} /y;

/** Finds secrets that are given to well-known commands with no telling name. */
export function commandDetector(): Detector {
  const compiled = new Map<Flag, [lead: RegExp, program: RegExp]>();
  function patternsOf(flag: Flag) {
    const patterns = compiled.get(flag) ?? [
      new RegExp(flag[1], "y"),
      new RegExp(`(?<=${AS_COMMAND}(?:${flag[0]})${ARGUMENTS})`, "y"),
    ];
    compiled.set(flag, patterns);
    return patterns;
  }

  return {
    anchors: {
      "-": `(?<=[ "]-)(?=[abkpuwNPU]|[A-Za-z]{1,4}[ubU]|-(?:user|proxy-u|auth|body|value|secret-s))(?<=(?:${PROGRAM_HINT})[^|]{1,330})|(?=SecureString )`,
      _: "(?<=ctl add_|ctl change_)",
      "|": "(?= ?(?:sudo -S|sudo chp|chpasswd)|[^|]{0,120}(?:-stdin|--with-token|secrets? [spcv]))(?<=(?:echo|printf) [^|]{1,240}\\|)",
    },
    find(text, at) {
      if (text[at] === "|") return piped(text, at);
      if (matchAt(POSITIONAL, text, at)) return argument(text, POSITIONAL.lastIndex);
      for (const flag of text[at - 1] === " " ? FLAGS : []) {
        const [lead, program] = patternsOf(flag);
        if (!matchAt(lead, text, at) || !matchAt(program, text, at)) continue;
        return argument(
          text,
          lead.lastIndex,
          flag[2],
          /["'][^"']*$/.exec(text.slice(at, lead.lastIndex))?.[0][0],
        );
      }
      return null;
    },
  };
}

/** @param openQuote - A quote that was opened before the secret, as in `-u "user:pass word"`. */
function argument(text: string, at: number, rule?: Flag[2], openQuote?: string): Span | null {
  const name = { name: "-secret", sensitivity: rule ?? "password" } as const;
  const offset = openQuote ? at - 1 : 0;
  const spans = openQuote
    ? inArgument(openQuote + text.slice(at, at + 400), 0, name)
    : inArgument(text, at, name);
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last ? { ...first, start: first.start + offset, end: last.end + offset } : null;
}

function piped(text: string, at: number): Span | null {
  const [, given, hasUser] = matchAt(PIPED, text, at) ?? [];
  if (!given) return null;
  const start = at - given.length;
  const span = argument(text.slice(0, at), start);
  if (!span || !hasUser) return span;
  const colon = given.indexOf(":");
  return colon < 0 || given[colon + 1] === "$" ? null : { ...span, start: start + colon + 1 };
}
