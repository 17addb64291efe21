/** An escape, a code span or a link: whichever starts first hides the others. */
const INLINE =
  /\\([!-/:-@[-`{-~])|(?<!`)(`+)(?!`)([^\n]{1,2000}?)(?<!`)\2(?!`)|!?\[((?:\\.|[^\\[\]\n]){0,500})\]\((?:<([^<>\n]*)>|([^\s()]*(?:\([^\s()]*\)[^\s()]*)?))(?: "[^"\n]*")?\)/g;

/** What GitHub or Obsidian would read as markup: also tags, highlights, comments, mathematics and entities. */
const MARKUP =
  /`[^`]+`(?!`)|[\\`*[\]<~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<!\S)#|&(?=#?\w+;)|%(?=%)|=(?==)/gu;

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Markdown that shows exactly this text, on one line. Code spans stay code. */
export function literal(text: string): string {
  return oneLine(text)
    .replace(MARKUP, (found) => (found.length > 1 ? found : `\\${found}`))
    .replace(/^[-+>]|(?<=^\d+)[.)](?= )/, "\\$&");
}

export function link(label: string, target: string): string {
  const safe = target.replace(/[\s()<>\\`"]/g, (character) =>
    "()".includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
  return `[${literal(label.replaceAll("`", ""))}](${safe})`;
}

/** The targets of the links in a block, outside its code. */
export function linksIn(text: string): string[] {
  if (!text.includes("](")) return [];
  return [...text.matchAll(INLINE)].flatMap((match) => match[5] ?? match[6] ?? []);
}

/** The names in a block's `[[links]]`, outside its code. */
export function namedLinksIn(text: string): string[] {
  if (!text.includes("[[")) return [];
  return (bareText(text).match(/(?<=\[\[)[^[\]|#\n]{1,200}(?=[^[\]\n]{0,200}\]\])/g) ?? []).map((name) =>
    name.trim(),
  );
}

/** A block without its code, escapes and links. */
export function bareText(text: string): string {
  return text.replace(INLINE, " ");
}

/**
 * What a block says, without its markup. Code keeps its backticks.
 *
 * @param isHidden - Which links to leave out, label and all.
 */
export function plainText(text: string, isHidden: (target: string) => boolean = () => false): string {
  const unmarked = text.replace(/^\s*(?:#{1,6} |(?:> ?)+|(?:[-*+]|\d{1,9}[.)]) (?:\[[ x]\] )?)/gm, "");
  let plain = "";
  let from = 0;
  const prose = (part: string) => part.replace(/\*\*|(?<=^|\s)\*(?=\S)|(?<=\S)\*(?=\s|$)/g, "");
  for (const match of unmarked.matchAll(INLINE)) {
    const [whole, escaped, , code, label = "", bracketed, target] = match;
    plain += prose(unmarked.slice(from, match.index));
    from = match.index + whole.length;
    if (escaped !== undefined) plain += escaped;
    else if (code !== undefined) plain += whole;
    else if (!isHidden(bracketed ?? target ?? "")) plain += label.replace(/\\(.)/g, "$1");
  }
  return oneLine((plain + prose(unmarked.slice(from))).replace(/ ?\([; ]*\)(?=\s*$| [A-Z“])/g, ""));
}

/** The anchor that GitHub gives a heading. */
export function anchorOf(heading: string): string {
  return plainText(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** At most `length` characters, ending at a word. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\s,;:]+\S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}

export function capitalised(text: string): string {
  // A name such as `iOS` or `shop-api` keeps its spelling.
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[ ,]|$))/u, (first) => first.toUpperCase());
}
