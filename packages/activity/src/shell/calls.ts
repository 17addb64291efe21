import { oncePerScript } from "./once.js";
import { simpleCommands } from "./script.js";

const LONGEST_CALL = 500;
const QUOTED = /\\.|\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"?/gs;
/** After these, quoted text is a script. */
const RUNS_SCRIPT = /\b(?:ba|z)?sh -\w*c$|\bssh ./;
const WRAPPERS = /^(?:(?:\w+=\S*|sudo|env|time|timeout \S+|nohup|if|!)\s+)+/;

/**
 * The program calls of a shell command, each on one line, with those of `bash -c` and `ssh`. Comments, redirections
 * and here-documents are dropped, and quoted prose becomes `…`.
 *
 * @example
 * programCalls('CI=1 npm test > log && git commit -m "Fix it"'); // ["npm test", "git commit -m …"]
 */
export function programCalls(command: string): string[] {
  return [...callsIn(command)];
}

const callsIn = oncePerScript((command): string[] =>
  simpleCommands(command).flatMap(({ written }) => {
    let line = "";
    const nested: string[] = [];
    for (const word of written) {
      if (/^['"]/.test(word) && RUNS_SCRIPT.test(line.slice(-200)))
        nested.push(...programCalls(scriptIn(word)));
      else line += `${line && " "}${word.replace(QUOTED, unquoted)}`;
    }
    const own = line.split("`").map((call) =>
      call
        .trim()
        .slice(0, LONGEST_CALL)
        .replace(WRAPPERS, "")
        .replace(/^git(?: -[cC] \S+| --no-pager)+/, "git"),
    );
    return [...own.filter((call) => /^[\w./~]/.test(call) && !/^\w+=\S*$/.test(call)), ...nested];
  }),
);

/** Within double quotes, the script's own quotes and dollars are escaped. */
function scriptIn(quoted: string): string {
  const script = quoted.slice(1, -1);
  return quoted.startsWith('"') ? script.replace(/\\(["$`\\])/g, "$1") : script;
}

function unquoted(quoted: string): string {
  if (quoted.startsWith("\\")) return quoted;
  const text = quoted.slice(quoted.startsWith("$") ? 2 : 1, -1);
  return /[\s;&|()]/.test(text) ? "…" : text;
}

/** Programs that look, print, move files or install, and so neither check work nor mend it. */
const ROUTINE =
  /^(?:cat|head|tail|less|nl|wc|sort|uniq|cut|tr|tee|sed|awk|[ef]?grep|rg|ag|fd|find|ls|tree|stat|file|du|pwd|echo|printf|jq|yq|diff|man|which|type|command|test|\[+|true|sleep|cd|pushd|popd|mkdir|touch|chmod|cp|mv|rm|export|for|done|fi|backtrail|git (?:log|show|diff|status|grep|blame|add|commit|checkout|switch|branch|restore|stash|ls-files|rev-parse|config)|gh (?:issue|search|pr (?:create|view|list|comment))|(?:npm|pnpm|yarn|pip3?|brew|apt|apt-get) (?:i|install|add|view|info|show))(?:\s|$)|\s--(?:help|version)$/;

/** The {@link programCalls} that build, test or run something, without those such as `grep` and `git log`. */
export function activeCalls(command: string): string[] {
  return programCalls(command).filter((call) => !ROUTINE.test(call));
}

/** Calls that ask a service how things stand. */
const INSPECTS =
  /^journalctl\b|^(?:kubectl|helm|docker|podman|terraform|tofu|gh|systemctl|wrangler|netlify)\b.*? (?:watch|get|describe|logs|top|ps|ls|list|images|inspect|status|history|show|view|output|version|whoami)(?: |$)/;

/** The {@link activeCalls} that may change something, without those such as `kubectl logs`. */
export function actingCalls(command: string): string[] {
  return activeCalls(command).filter((call) => !INSPECTS.test(call));
}
