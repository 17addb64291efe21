import { cut, escaped, wordsOf } from "@backtrail/ranking";
import { claimIn } from "../talk/rulings/own-words.js";
import type { Ruling } from "../talk/rulings/ruling.js";
import { commandsUnder, INSTALLS, rivalsOf } from "./command-triggers.js";
import type { Trigger } from "./guards.js";
import { isOfWork } from "./rulings.js";

/** A logged summary can be of any length. */
const LONGEST_CLAIM = 600;
const EXTENSION =
  "[cm]?[jt]sx?|jsonc?|py|rb|go|rs|java|kt|swift|cs|cpp|cc|[ch]|php|sh|sql|ya?ml|toml|mdx?|txt|lock|s?css|html|vue|svelte|xml|proto|prisma|graphql|tf|ini|cfg|conf|gradle|snap|csv|mod|sum|env";
const FILE = new RegExp(
  String.raw`^(?:[\w*@.-]+/)*(?:[\w*@.-]*[\w*]\.(?:${EXTENSION})|\.[a-z][\w.-]{2,}|Dockerfile|Makefile|Gemfile|README|CHANGELOG|LICENSE)$`,
);
const FOLDER = /^(?:[\w*@.-]+\/)+[\w*@.-]*$/;
/** Libraries whose names look like files. */
const NO_FILE = /^(?:node|next|nuxt|vue|react|express|three|d3|chart|commander)\.js$|^process\.env$/i;
/** A file after these is to be consulted or run, so changing it is another matter. */
const ONLY_USED = /\b(?:read|see|follow|check|consult|run|per|like|according to|described in) (?:the )?$/i;
const CHANGE = "(?:edit|modif[yi]|chang|touch|updat|rewrit|overwrit|regenerat|alter)(?:e|ed|ing)?";
const OBJECT = new RegExp(
  String.raw`\b${CHANGE} ([\w -]+?)(?= (?:by|in|on|to|for|with|without|unless|when|after|before|that|and|or|\w+ly)\b|[,.;:!]|$)`,
  "gi",
);
const SUBJECT = new RegExp(
  String.raw`^([\w -]+?) (?:should|must|may|is|are)(?: not|n't| never| only)+ (?:to )?(?:be )?${CHANGE}\b`,
  "gi",
);
const COMMITTED = /\bcommit (?:the |any )?(\S+)/i;
const NAMED_FOLDER = /([\w.-]+)`? (?:folder|directory|dir)\b/gi;
/** The clause that says when a rule applies. What the rest names is what must then be done. */
const OCCASION = /\b(?:before|after|when(?:ever)?|(?:each|every) time)\b[^,;]*/i;
const CODE_NAME =
  /`([\w.-]{6,60})(?:\(\))?`|(?<![\w/.-])([a-z]+(?:_[a-z\d]+)+|[a-z]+(?:[A-Z][a-z\d]+)+|console\.\w+|@ts-\w+|[A-Z]+(?:_[A-Z\d]+)+)(?![\w/-]|\.\w)/g;
const SHUNS_NEXT =
  /\b(?:remove|drop|delete|deprecate|instead of|rather than|replace|(?:never|not|n't|no longer|stop|avoid)\b[\w ']{0,20}?\b(?:use|using|need|add|call|write|leave|commit)|avoid|, not)(?: the| an?| any)? `?$/i;
const SHUNS_LAST =
  /^`?(?: \w+)? (?:should|must|can|is|will) (?:be )?(?:\w+ )?(?:removed|dropped|deprecated)\b/i;
/** One name, and the end of its clause. Whether it is a library shows only when a call installs or imports it. */
const SHUNNED_NAME =
  /\b(?:instead of|rather than|(?:never|not|n't) use|stop using) `?(@?[a-z][\w/-]{2,})`?(?= (?:for|in|here|anymore)\b|[,;!]|\.?$)/i;

/** The calls that a rule or a decision bears on. None when its words name no file, command or name in the code. */
export function triggersOf({
  type,
  summary,
  source,
}: Pick<Ruling, "type" | "summary" | "source">): Trigger[] {
  const claim = claimIn(cut(summary, LONGEST_CLAIM).replaceAll("’", "'"));
  const shunned = [...namesShunnedIn(claim).map((adds) => ({ adds })), ...libraryShunnedIn(claim)];
  if (type === "decision") {
    // A plan or a commit names the files of one piece of work, and says nothing of the next change to them.
    const files = isOfWork({ source }) ? [] : pathsIn(claim);
    return [...files.map((file) => ({ file })), ...shunned, ...rivalsOf(claim).map((call) => ({ call }))];
  }
  const under = (text: string): Trigger[] => [
    ...[...pathsIn(text), ...thingsChangedIn(text)].map((file) => ({ file })),
    ...commandsUnder(text).map((call) => ({ call })),
  ];
  const occasion = OCCASION.exec(claim)?.[0] ?? "";
  const onOccasion = under(occasion);
  // A ban holds at any time, as in "never edit a migration after a release".
  const isBan = /\b(?:never|not)\b|n't (?!forget)|\bdont (?!forget)/i.test(claim.replace(occasion, ""));
  // "Never commit .env" is about that file, and not about every commit.
  const unstaged = isBan ? pathsIn(COMMITTED.exec(claim)?.[1] ?? "") : [];
  if (unstaged.length > 0) return unstaged.flatMap((file) => [{ file }, { call: `^git add\\b.*${file}` }]);
  if (onOccasion.length > 0 && !isBan) return onOccasion;
  return [...under(isBan ? claim.replace(occasion, "") : claim), ...shunned, ...(isBan ? onOccasion : [])];
}

/** Patterns for the files and folders that a text names by their paths. */
function pathsIn(text: string): string[] {
  const paths = [...text.matchAll(/(?<![\w:/~])[\w*@./-]*[\w*/]/g)].flatMap(({ 0: word, index }) => {
    const path = word.replace(/^\.?\//, "");
    if (NO_FILE.test(path) || ONLY_USED.test(text.slice(0, index).replace(/`$/, ""))) return [];
    return /\w/.test(path) && (FILE.test(path) || FOLDER.test(path)) ? path : [];
  });
  const folders = Array.from(text.matchAll(NAMED_FOLDER), ([, name = ""]) => `${name}/`);
  return [...paths, ...folders].map((path) => {
    const glob = path
      .replace(/\/\**$/, "")
      .split(/(\*\*\/?|\*)/)
      .map((piece) => (piece === "*" ? "[^/]*" : piece.startsWith("**") ? ".*" : escaped(piece)))
      .join("");
    return `(?:^|[ /])${glob}(?:[ /]|$${/^[A-Z]+$/.test(path) ? "|\\." : ""})`;
  });
}

/** Patterns for the files that are named for what a rule forbids or governs changing: "the full schema", "a migration". */
function thingsChangedIn(text: string): string[] {
  return [...text.matchAll(OBJECT), ...text.matchAll(SUBJECT)].flatMap(([, phrase = ""]) => {
    const words = wordsOf(phrase.replace(/\block ?files?\b/i, "lock").replace(/ (?:files?|code)$/i, ""))
      .map(({ text: word, isTelling }) => ({ word: escaped(word.replace(/(?<!s)s$/i, "")), isTelling }))
      .slice(-2);
    const head = words.at(-1);
    if (!head?.isTelling) return [];
    const whole = words.map(({ word }) => word).join("[_-]?");
    return `(?:^|/)(?:${whole}|${head.word})s?(?:/[^/]+|\\.[^/]+)$|[._-]${head.word}s?(?:\\.\\w+)?$`;
  });
}

/** The names in the code that a text gives up or forbids. */
function namesShunnedIn(text: string): string[] {
  return [...text.matchAll(CODE_NAME)].flatMap(({ 0: whole, 1: quoted, 2: bare = "", index }) => {
    const name = quoted ?? bare;
    const start = index + Number(quoted !== undefined);
    const isShunned =
      SHUNS_NEXT.test(text.slice(0, start)) || SHUNS_LAST.test(text.slice(index + whole.length));
    // A plain word is in all kinds of code.
    return isShunned && /[a-z][A-Z]|[_.-]/.test(name) && !FILE.test(name) ? name : [];
  });
}

/** The ways of bringing in a library that a text gives up: by a package manager, in JavaScript and in Python. */
function libraryShunnedIn(text: string): Trigger[] {
  const name = SHUNNED_NAME.exec(text)?.[1]?.toLowerCase();
  if (!name) return [];
  const imports = [`"${name}"`, `'${name}'`].flatMap((quoted) => [`from ${quoted}`, `require(${quoted})`]);
  return [
    { call: `${INSTALLS}(?: \\S+)* ${escaped(name)}(?:[ @=]|$)` },
    ...[...imports, `from ${name} import`].map((adds) => ({ adds })),
  ];
}
