import { callsOf, UNKNOWN } from "./program-calls.js";
import { after } from "./script.js";

/** A call of git in a script. */
export interface GitCall {
  /** Such as `commit`. */
  action: string;
  /** What follows the action. */
  words: string[];
  /** Where it ran, as `cd` and `-C` tell: empty for the script's own directory, null when they do not. */
  directory: string | null;
}

/** The calls of git in a shell script, also behind a wrapper. Quoted text, comments and here-documents hold none. */
export function gitCallsOf(script: string): GitCall[] {
  const plain = (word: string) => word.replaceAll(UNKNOWN, "");
  return markedGitCallsOf(script).map((call) => ({ ...call, words: call.words.map(plain) }));
}

/** The same, with {@link UNKNOWN} in the words that a shell would expand. */
export function markedGitCallsOf(script: string): GitCall[] {
  return callsOf("git", script).map(({ words, directory: start }) => {
    let directory = start;
    let at = 0;
    for (; words[at]?.startsWith("-"); at++) {
      if (words[at] === "-C") directory = after(directory, words[at + 1] ?? "");
      if (words[at] === "-C" || words[at] === "-c") at++;
    }
    return { action: words[at] ?? "", words: words.slice(at + 1), directory };
  });
}
