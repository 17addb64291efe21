/** The part that a character plays in splitting text. */
export const Role = { separator: 1, lower: 2, upper: 3, digit: 4, joiner: 5, unspaced: 6, mark: 7 } as const;

// Scripts written without spaces, and Hangul, whose particles attach to the word.
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3040-\u30fa\u30fc-\u30ff\u3130-\u318f\u31f0-\u31ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{323af}]/u;
const LETTERS_WITHOUT_DECOMPOSITION: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  đ: "d",
  ł: "l",
  ı: "i",
  ς: "σ",
};

/** How many UTF-16 units the character at an offset takes. */
export function widthAt(text: string, at: number): number {
  return (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
}

/** The role of the character at an offset. Beyond either end of the text it is a separator. */
export function roleAt(text: string, at: number): number {
  if (at < 0 || at >= text.length) return Role.separator;
  const code = text.codePointAt(at) ?? 0;
  if (code >= 0x80) return roleBeyondAscii(code);
  if (code >= 97 && code <= 122) return Role.lower;
  if (code >= 65 && code <= 90) return Role.upper;
  if (code >= 48 && code <= 57) return Role.digit;
  return code === 95 || code === 45 ? Role.joiner : Role.separator;
}

function roleBeyondAscii(code: number): number {
  // Punctuation, arrows, box drawing and emoji are common in logs; Unicode classes are slow to compile.
  if ((code >= 0x2000 && code <= 0x2bff) || (code >= 0xfe00 && code <= 0xfe0f)) return Role.separator;
  if (code >= 0x1f000 && code <= 0x1faff) return Role.separator;
  if (code <= 0xbf) return code === 0xaa || code === 0xb5 || code === 0xba ? Role.lower : Role.separator;
  if (code <= 0xff)
    return code === 0xd7 || code === 0xf7 ? Role.separator : code < 0xdf ? Role.upper : Role.lower;
  if (code >= 0x4e00 && code <= 0x9fff) return Role.unspaced;
  const character = String.fromCodePoint(code);
  if (UNSPACED.test(character)) return Role.unspaced;
  if (/\p{Lu}/u.test(character)) return Role.upper;
  if (/\p{L}/u.test(character)) return Role.lower;
  if (/\p{M}/u.test(character)) return Role.mark;
  return /\p{Nd}/u.test(character) ? Role.digit : Role.separator;
}

/** Lower-cases, and removes accents, Hebrew points and Arabic vowel marks. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (/^[ -~]*$/.test(lower)) return lower;
  return lower
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[ -/:-@[-`{-~]/g, "")
    .replace(/[ßæœøđłıς]/g, (letter) => LETTERS_WITHOUT_DECOMPOSITION[letter] ?? letter);
}
