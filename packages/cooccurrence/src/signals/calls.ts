/** Quoted text, a comment, a variable, a redirection, or a here-document with all that follows. */
const NO_CALL = /'[^']*'|"[^"]*"|(?<!\S)(?:#.*|\w+=[^\s;&|'"]*|\d?>+&? ?[^\s;&|]+)|<<[\s\S]*/g;
/** Programs whose arguments are things to look at, print, move or install, and so tell of no maneuver. */
const ONLY_MENTIONS =
  /^(?:cat|head|tail|less|nl|wc|sort|uniq|cut|tr|tee|sed|awk|[ef]?grep|rg|ag|fd|find|ls|tree|stat|file|du|pwd|echo|printf|jq|yq|diff|man|which|type|command|test|\[+|true|sleep|cd|pushd|popd|mkdir|touch|chmod|cp|mv|rm|export|for|done|fi|backtrail|git (?:log|show|diff|status|grep|blame|add|commit|checkout|switch|branch|restore|stash|ls-files|rev-parse|config)|gh (?:issue|search|pr (?:create|view|list|comment))|(?:npm|pnpm|yarn|pip3?|brew|apt|apt-get) (?:i|install|add|view|info|show))(?:\s|$)|\s--help(?:\s|$)|\s(?:-h|--version)$/;

/**
 * The calls that can tell of a maneuver, without those that only look, such as `grep` and `git log`.
 *
 * @param calls - Program calls, each on one line. One string is cut at `;`, `&`, `|` and line ends, without its
 * quoted text and up to any here-document. For whole scripts, use `programCalls` of `@backtrail/activity`.
 * @example
 * activeCalls("cat deploy.sh && CI=1 npm test | tail -5"); // ["npm test"]
 */
export function activeCalls(calls: string | readonly string[]): string[] {
  const list = typeof calls === "string" ? calls.replace(NO_CALL, unquotedWord).split(/[;&|\n()]+/) : calls;
  return list
    .map((call) => call.trim().replace(/\s+/g, " "))
    .filter((call) => call !== "" && !ONLY_MENTIONS.test(call));
}

/** One word in quotes, such as a URL, is an argument like any other. */
function unquotedWord(found: string): string {
  return /^['"]([^\s;&|()]*)['"]$/.exec(found)?.[1] ?? "";
}
