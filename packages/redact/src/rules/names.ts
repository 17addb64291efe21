/**
 * What a name says of its value. A `password` can be any text; a `secret` has no spaces; a `token` has
 * harmless meanings too, so its value must look random; an `authorization` has a scheme first.
 */
export type Sensitivity = "password" | "secret" | "token" | "authorization";

const WORDS =
  "password passwd passphrase pwd pass secret token auth authorization credential credentials apikey key_base key-data";

/** A regex source that holds just after a sensitive name and `gap`, in the cases that names are written in. */
export function afterSensitiveName(gap: string): string {
  const words = WORDS.split(" ");
  const cased = words.map(
    (word) => `[${word[0]}${word.charAt(0).toUpperCase()}]${word.slice(1)}|${word.toUpperCase()}`,
  );
  // Most names fail on their last three letters, at a fraction of the cost of trying every word.
  const lastLetters = [-3, -2, -1].map((at) => {
    const letters = [...new Set([...words, "sig"].map((word) => word.at(at)))].join("");
    return `[${letters}${letters.toUpperCase()}]`;
  });
  return `(?<=${lastLetters.join("")}${gap})(?<=(?:${cased.join("|")}|[_.?& -]key|Key|KEY|[?&]sig)${gap})`;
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
  // Test runners print `PASS: name`.
  if (HARMLESS.test(words) || name === "PASS") return null;
  if (words.endsWith("_authorization")) return "authorization";
  if (PASSWORD.test(words)) return "password";
  if (SECRET.test(words)) return "secret";
  if (/^[A-Z\d_]+_PASS$/.test(name)) return "password";
  if (/^[A-Z\d_]*TOKEN$/.test(name)) return "secret";
  return TOKEN.test(words) || /_KEY$|^[?&](?:key|sig)$/.test(name) ? "token" : null;
}
