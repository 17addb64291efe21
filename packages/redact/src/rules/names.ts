/**
 * What a name says of its value. A `password` can be any text; a `secret` is mostly one word; a `token` has
 * harmless meanings too, so its value must look random; an `authorization` has a scheme first; a `cookie` is a list.
 */
export type Sensitivity = "password" | "secret" | "token" | "authorization" | "cookie";

/** A regex source, to be read in any case. Every sensitive name holds a match. Shared beginnings make it faster. */
export const TELLING_WORD =
  "p(?:a(?:ss(?!e[ds]|ing)|t(?![cht]))|w|s[wk]|hrase)|s(?:ecret|alt|ig(?==))|t(?:oken(?!s(?![a-z])|iz|_usage|_count)|kn)|key(?!s(?![a-z])|word|board)|auth(?!or[^i]|en)|c(?:red|ookie)|mnemonic";

const PASSWORD =
  /(?:passwo?r?d|passphrase|_pwd|_ps?wd?|_psk|_mnemonic|_(?:seed|recovery|pass)_phrase|_(?:db|user|admin|root|smtp|mail|ftp|auth|redis|mysql|pg|store|key|ssh)_?(?:pass|pwd?)|_requirepass|_masterauth|_(?:redis|rediscli)_auth)$/;
const SECRET =
  /(?:secret|(?:api|secret|access|private)key|_(?:api|secret|access|private|priv|account|encryption|signing|master|license|subscription|auth|role|admin)_key|_key_base|_(?:auth|logged_in|nonce)_salt|_(?:logged_in|nonce)_key|_client_key_data|_(?:access|refresh|auth|api|bearer|bot|private|session|id)_?token)$/;
const TOKEN =
  /(?:token|_tkn|_auth|_cred(?:ential)?s?|_pass|_pat|_(?:app|client|session|service|deploy|consumer|shared|preshared|hmac|jwt|enc)_key)$/;
const HARMLESS =
  /_(?:(?:page|next|continuation|cancel|cancellation|progress|sync|resume|pagination|eos|bos|pad|unk)_token|(?:public|pub|publishable|primary|foreign|cache|sort|partition|storage|idempotency|object|s3|gpg|host|project|issue)_key|1password|(?:existing|pull|tls)_secret|(?:depth|render|first|second|multi|single|one|two)_pass)$/;
/** As in `forgotPassword` and `hasToken`, which name a message or a switch. */
const ABOUT_A_SECRET =
  /_(?:has|is|no|use|show|hide|forgot|forgotten|reset|change|enter|invalid|wrong|incorrect|missing|weak|requires?|label|error|msg|message|placeholder|hint|title)_(?:[a-z]+_)?(?:password|passphrase|secret|token|key)$/;
/** What is no longer the secret itself, and in tests mostly a description. */
const DISGUISED = /^_(?:encrypted|hashed|wrapped)_/;

/** Words that only tell one secret from another of its kind. */
const QUALIFIERS =
  /(?:_?\d{1,4}|_(?:v\d{1,2}|prod|production|prd|live|stag(?:e|ing)|stg|dev|development|test|testing|qa|uat|ci|local|sandbox|preview|old|new|next|prev|previous|current|backup|primary|secondary|replica|main|master|alt|default|admin|root|app|user|personal|work|ro|rw|readonly|read|write|us|eu|east|west|b64|base64|hex|raw|plain|plaintext|value|val|string|str|confirm|confirmation)){1,3}$/;
/** Words that make the name one of a fact about the secret. */
const FACTS =
  /_(?:ids?|names?|urls?|uri|endpoint|host|address|addr|arn|ref|path|file|filename|dir|type|kind|format|header|field|param|prefix|suffix|env|var|hash|hashed|hasher|digest|sha\d*|fingerprint|checksum|len|length|size|bytes|bits|count|min|max|limit|ttl|timeout|at|in|date|time|expir[a-z]*|version|alg|algo|algorithm|method|mode|policy|provider|encoder|store|vault|region|scopes?|issuer|audience|regexp?|re|pattern|label|title|text|hint|help|message|msg|error|placeholder|description|prompt|command|cmd|public|pub|owner|username|email|alias|selector|class|icon|color|index|usage|encrypted|wrapped|with|const)(?=_|$)/;

/** `_db_password` for `dbPassword`, `DB_PASSWORD` and `--db-password`. */
export function snakeCaseOf(name: string): string {
  return `_${name.replace(/([a-z\d]|API|DB|JWT)([A-Z])/g, "$1_$2")}`.toLowerCase().replace(/[^a-z\d]+/g, "_");
}

/** As variables of the environment are written. */
export function isUpperCase(name: string): boolean {
  return /^[A-Z][A-Z\d_]*$/.test(name);
}

/** Classifies a variable, field, header or flag by its words. */
export function sensitivityOf(name: string): Sensitivity | null {
  // Test runners print `PASS: name`, and `PWD` is the working directory.
  if (/^(?:PASS|Pat)$|^OLDPWD$/.test(name)) return null;
  if (/^[?&](?:key|sig)$/.test(name)) return "token";
  const words = snakeCaseOf(name);
  if (/^(?:_set|_http)?_cookie$|_(?:session|auth)_cookie$/.test(words)) return "cookie";
  const isUpper = isUpperCase(name.slice(name.lastIndexOf(".") + 1));
  const sensitivity = byEnding(words, isUpper) ?? byEnding(words.replace(QUALIFIERS, ""), isUpper);
  if (sensitivity) return ABOUT_A_SECRET.test(words) || DISGUISED.test(words) ? "token" : sensitivity;
  return hasOtherSuffix(snakeCaseOf(name.slice(name.lastIndexOf(".") + 1)), isUpper) ? "token" : null;
}

function byEnding(words: string, isUpper: boolean): Sensitivity | null {
  if (HARMLESS.test(words)) return null;
  if (words.endsWith("_authorization")) return "authorization";
  if (PASSWORD.test(words)) return /^_ps?w$/.test(words) && !isUpper ? "token" : "password";
  if (SECRET.test(words)) return "secret";
  if (isUpper && /._pass$/.test(words)) return "password";
  if (isUpper && /token$|._pat$/.test(words)) return "secret";
  return TOKEN.test(words) || (isUpper && /._(?:key|salt)$/.test(words)) ? "token" : null;
}

/** As `API_KEY_ACME` has. A lone `token` or `auth` at the start of a name in code says too little. */
function hasOtherSuffix(words: string, isUpper: boolean): boolean {
  for (let end = words.length, dropped = 0; dropped < 3; dropped++) {
    end = words.lastIndexOf("_", end - 1);
    if (end <= 0 || FACTS.test(words.slice(end))) return false;
    const stem = words.slice(0, end);
    const sensitivity = byEnding(stem, isUpper);
    if (sensitivity) return sensitivity !== "token" || /._(?:token|key|pat)$/.test(stem);
  }
  return false;
}
