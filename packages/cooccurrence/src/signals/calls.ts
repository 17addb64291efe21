const LONGEST_SCRIPT = 20_000;
const LONGEST_CALL = 500;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)(?:\n.*?(?:\n[ \t]*\2\b|$)|$)/gs;
const QUOTED_OR_COMMENT = /'[^']*'?|"(?:[^"\\]|\\.)*"?|(?<=^|\s)#[^\n]*/gs;
/** After these, quoted text is a script. */
const RUNS_SCRIPT = /(?:\b(?:ba|z)?sh -\w*c|\bssh [^;&|\n]*) $/;
const LEAD_IN = /^(?:(?:\w+=\S*|sudo|env|time|timeout \S+|nohup|then|else|do|if|!|\{)\s+)+/;
/** Programs whose arguments are things to look at, print, move or install, and so tell of no maneuver. */
const ONLY_MENTIONS =
  /^(?:cat|head|tail|less|nl|wc|sort|uniq|cut|tr|tee|sed|awk|[ef]?grep|rg|ag|fd|find|ls|tree|stat|file|du|pwd|echo|printf|jq|yq|diff|man|which|type|command|test|\[+|true|sleep|cd|pushd|popd|mkdir|touch|chmod|cp|mv|rm|export|for|done|fi|backtrail|git (?:log|show|diff|status|grep|blame|add|commit|checkout|switch|branch|restore|stash|ls-files|rev-parse|config)|gh (?:issue|search|pr (?:create|view|list|comment))|(?:npm|pnpm|yarn|pip3?|brew|apt|apt-get) (?:i|install|add|view|info|show))(?:\s|$)|\s--(?:help|version)$/;

/**
 * The program calls of a shell command that do something, each on one line. Comments, here-documents and quoted
 * prose are dropped, and so are calls that only look, such as `grep` and `git log`.
 *
 * @example
 * activeCalls('cat deploy.sh && CI=1 npm test | tail -5'); // ["npm test"]
 */
export function activeCalls(command: string): string[] {
  const script = command
    .slice(0, LONGEST_SCRIPT)
    .replace(HERE_DOCUMENT, "$3")
    .replace(QUOTED_OR_COMMENT, (found: string, at: number, whole: string) => {
      const text = found.slice(1, -1);
      if (found.startsWith("#")) return "";
      if (RUNS_SCRIPT.test(whole.slice(Math.max(at - 200, 0), at)))
        return `; ${activeCalls(text).join("; ")};`;
      return /[\s;&|()]/.test(text) ? "…" : text;
    })
    .replace(/\\\n|\d?>&[\d-]|[\d&]?>+ ?[^\s;&|]+/g, " ");
  return script
    .split(/[;&|\n()`]+/)
    .map((call) =>
      call
        .trim()
        .replace(/\s+/g, " ")
        .slice(0, LONGEST_CALL)
        .replace(LEAD_IN, "")
        .replace(/^git(?: -[cC] \S+| --no-pager)+/, "git"),
    )
    .filter((call) => /^[\w./~]/.test(call) && !/^\w+=\S*$/.test(call) && !ONLY_MENTIONS.test(call));
}
