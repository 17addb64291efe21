import { sentencesByParagraph } from "../prose.js";
import { type Ruling, ruling } from "./ruling.js";

const LONGEST_MESSAGE = 4000;
const ALTERNATIVE =
  /\b(?:instead of|rather than|in favou?r of|deliberately|intentionally|we (?:chose|decided))\b/i;
const PURPOSE =
  /\b(?:because|since|so that|(?<!and )so \w+ \w+|to (?:avoid|prevent|keep)|which (?:avoids|keeps|lets))\b/i;
const WHY = /^#+ (?:why|rationale|motivation)\W*\n+(.+)/im;
/** It tells of the fault, and not of the choice. */
const PAST = /\b(?:was|were|had|previously|used to)\b/i;
const CHORE = /^(?:test|docs|style|chore|wip)\b|\b(?:address|review|feedback)\b/i;

/**
 * A commit or pull request whose message names the alternative and says why, or has a section for its reason. One that only says what changed, or
 * what was broken, is work.
 *
 * @param command - The command that made it, in which the message follows the title.
 */
export function decisionOfMessage(title: string, command: string): Ruling[] {
  const at = command.indexOf(title);
  if (!title || at < 0 || CHORE.test(title)) return [];
  const body = command.slice(at + title.length, at + LONGEST_MESSAGE).replace(/\\+n/g, "\n");
  const [message = ""] = body.split(/^EOF$|["'] *(?:&&|;|\|\|) /m, 1);
  const reason = sentencesByParagraph(
    message.replace(/["'] +(?:-m|--body) +\$?["']|\\(?=[`"])/g, (found) => (found === "\\" ? "" : "\n\n")),
  )
    .flat()
    .find((sentence) => ALTERNATIVE.test(sentence) && PURPOSE.test(sentence) && !PAST.test(sentence));
  const given = reason ?? WHY.exec(message)?.[1];
  return given ? [ruling("decision", "commit", title, given.replace(/["']$/, ""))] : [];
}
