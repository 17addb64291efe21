/** The word on the label of a password's or a secret's field, in the languages that are written in Latin letters. */
const LABEL =
  /pass ?(?:word|phrase|code)|passwor[td]|kennwort|mot de passe|contrase[ñn]|clave|senha|palavra.passe|wachtwoord|wagwoord|has[łl][oa]|hesl[oa]|geslo|lozink|jelsz[óo]|l[öo]senord|passord|adgangskode|kodeord|lykilor|salasana|parool|parol[aeă]|slaptažod|[şŞs]ifre|kata (?:sandi|laluan)|mật khẩu|pasahitz|nenosiri|cyfrinair|fjalëkalim|geheimnis|se[cg]re[td]o/i;
/** What messages, help texts and type declarations say, and passphrases seldom do. */
const MESSAGE_WORD =
  /\b(?:must|should|cannot|can't|required?|requires|optional|invalid|incorrect|wrong|missing|empty|blank|please|enter|confirm|choose|forgot|minimum|maximum|min|max|at least|too (?:short|long|weak|common)|char(?:acter)?s|match(?:es)?|not|expected|provided|used?|using|defaults?|string|str|same as|see|none|stored|from|via|if|when)\b/i;
const FUNCTION_WORD =
  /^(?:an?|the|is|are|was|were|be|been|has|have|and|or|but|not|no|to|of|in|on|at|as|by|for|from|with|without|into|via|if|when|then|so|it|its|this|that|which|will|can|may|must|should|does|do|you|your|we|only|also|now|here|instead|flags?|options?|arguments?|parameters?|switch|values?)$/i;
/** Names of algorithms, encodings and the like, whose digits are no sign of a secret. */
const TECHNICAL =
  /(?:ed|x|curve)25519|secp\d{3}[kr]1|(?:sha|hmac|aes|rsa|md|crc|utf|base|u?int|float|oauth|argon|pbkdf|bip|ipv|http|web|blake|pkcs|[hre]s)-?(?:1|2|3|4|5|6|8|12|16|32|39|58|64|128|256|384|512|2048|4096)(?!\d)|x509|e2e|i18n|k8s|auth0|2fa|\b(?:s3|v\d{1,2})\b|\b\d{1,4}-(?:byte|bit|char|digit|word|day|hour|minute)[a-z]*/gi;

/** Whether a word holds a sentence together, and so is hardly a secret. */
export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORD.test(word);
}

/** Whether text has a digit that is no part of a name such as `sha256` or `32-byte`. */
export function hasOwnDigit(text: string): boolean {
  return /\d/.test(text) && /\d/.test(text.replace(TECHNICAL, ""));
}

/** Whether one of the words mixes letters with digits or symbols, as no word of a sentence does. */
export function hasMixedWord(text: string): boolean {
  return /[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][@#$%^*]+[A-Za-z]/.test(text.replace(TECHNICAL, " "));
}

/**
 * Whether the text under a key such as `password` is a label or a message, in any language.
 *
 * @param isSetting - It is given to a variable of the environment or a command, where labels are not kept.
 */
export function isMessage(text: string, isSetting: boolean): boolean {
  const isOneWord = !/\s/.test(text);
  const isLatin = !/[^\p{Script=Latin}\P{L}]/u.test(text);
  if (!isLatin) return !isSetting && !/[\p{L}]\d+$|^\d+\p{L}{1,8}$/u.test(text);
  if (isOneWord) {
    const isLabel =
      /^(?:API-)?\p{Lu}[\p{Ll}-]+[:?*]?$/u.test(text) && (LABEL.test(text) || /[^ -~]|[:?]$/.test(text));
    return !isSetting && (isLabel || new RegExp(`^(?:${LABEL.source})\\p{L}?$`, "iu").test(text));
  }
  if (hasMixedWord(text)) return false;
  if (MESSAGE_WORD.test(text) || /\{\{|[{%]\{?\w+\}|%[sd]\b/.test(text)) return true;
  if (isSetting || /^my /i.test(text)) return /^(?:your|the) /i.test(text);
  const isSentence = /^[¿¡]?\p{Lu}(?:\p{Ll}|['’ ])/u.test(text) && !/\d\W?$/.test(text);
  return isSentence || LABEL.test(text) || /^(?:your|the) |[.:?]$|\b(?:token|key)\b/.test(text);
}
