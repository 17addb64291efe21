/**
 * What a name says of its value. A `password` can be any text; a `secret` has no spaces; a `token` has
 * harmless meanings too, so its value must look random; an `authorization` has a scheme first.
 */
export type Sensitivity = "password" | "secret" | "token" | "authorization";

/** A regex source for how every sensitive name ends, in the cases that names are written in. */
export function nameEndings(): string {
  const words = "password passwd passphrase pwd pass secret token auth authorization credential credentials";
  const keys = "[_.-]key|[_.-]KEY|[a-zI-]Key|apikey|APIKEY|KEY_BASE|key_base|key-data|[?&]key|[?&]sig";
  const cased = words.split(" ").map((word) => {
    const [first, rest] = [word.charAt(0), word.slice(1)];
    return `[${first}${first.toUpperCase()}]${rest}|${word.toUpperCase()}`;
  });
  return `${cased.join("|")}|${keys}`;
}

const PASSWORD =
  /(?:password|passwd|passphrase|_pwd|_(?:db|user|admin|root|smtp|mail|ftp|auth|redis|mysql|pg)_pass|_sshpass)$/;
const SECRET =
  /(?:secret|apikey|_(?:api|secret|access|private|account|encryption|signing|master|license|subscription|auth|role|admin)_key|_key_base|_client_key_data|_(?:access|refresh|auth|api|bearer|bot|private|session|id)_token)$/;
const TOKEN = /(?:token|_auth|_credentials?|_pass|_(?:app|client|session|service|deploy|consumer)_key)$/;
const HARMLESS =
  /_(?:(?:page|next|continuation|cancel|cancellation|progress|sync|resume|pagination|eos|bos|pad|unk)_token|(?:public|pub|publishable|primary|foreign|cache|sort|partition|storage|idempotency|object|s3|gpg|host|project|issue)_key)$/;

/** Classifies a variable, field, header or flag by the words that its name ends in. */
export function sensitivityOf(name: string): Sensitivity | null {
  const words = `_${name.replace(/([a-z\d]|API)([A-Z])/g, "$1_$2")}`.toLowerCase().replace(/[^a-z\d]+/g, "_");
  if (HARMLESS.test(words)) return null;
  if (words.endsWith("_authorization")) return "authorization";
  if (PASSWORD.test(words)) return "password";
  if (SECRET.test(words)) return "secret";
  if (/^[A-Z\d_]+_PASS$/.test(name)) return "password";
  if (/^[A-Z\d_]*TOKEN$/.test(name)) return "secret";
  return TOKEN.test(words) || /_KEY$|^[?&](?:key|sig)$/.test(name) ? "token" : null;
}
