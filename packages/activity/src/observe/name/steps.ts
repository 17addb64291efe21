// Words what a turn's commands and files show, for a turn whose own words tell too little.

import { actingCalls, programCalls } from "../../shell/calls.js";
import { commitCallsOf } from "../../shell/commit-calls.js";
import { gitCallsOf } from "../../shell/git-calls.js";
import { callsOf, optionOf, UNKNOWN } from "../../shell/program-calls.js";
import type { TurnSummary } from "../../turn/summary.js";

const MOST_NAMED = 3;
const LONGEST_NAME = 36;
/** Programs that serve a script, fetch something or could do anything, and so say nothing of the turn's purpose. */
const PLUMBING =
  /^(?:xargs|basename|dirname|date|mktemp|read|set|env|printenv|while|do|then|else|source|wait|exit|for|if|sleep|ps|base64|gzip|uname|hostname|curl|python3?|git (?:fetch|remote|rev-list|merge-\w+|ls-\w+)|gh (?:api|auth|help|pr (?:checks|diff)))\b/;
const GIT_WORK =
  /^git (?:commit|checkout|switch|stash|restore)\b|^gh (?:pr|issue) (?:create|comment|edit|close)\b/;
/** A program with its subcommand. A third word is an operand, except after `gh` and `run`. */
const PROGRAM = /^(?:\S*\/)?(gh (?!api)[a-z-]+ [a-z-]+|[a-z][\w.-]*(?: run)?(?: [a-z][a-z:-]*(?= |$))?)/;
const NO_PUSH = /^(?:-[dn]$|--(?:delete|dry-run|tags)$|:)/;
const PULL_REQUEST = /\/pull\/(\d+)/;

/** A wrapper or `--quiet` hides a commit's hash, but the command still gives its subject. */
export function committedSubjects({ commits, commands }: TurnSummary): string[] {
  const subjects =
    commits.length > 0
      ? commits.map(({ subject }) => subject)
      : commands.flatMap(({ command, ok }) =>
          ok === false ? [] : commitCallsOf(command).flatMap(({ subject }) => subject ?? []),
        );
  return [...new Set(subjects)].filter(Boolean);
}

/** Such as "Opened pull request #12: Round totals". The reply's link shows that it worked. */
export function openedPullRequest({ commands, reply }: TurnSummary): string | undefined {
  const number = PULL_REQUEST.exec(reply)?.[1];
  const words = commands
    .flatMap(({ command, ok }) => (ok === false ? [] : callsOf("gh", command)))
    .find(({ words: [group, verb] }) => group === "pr" && verb === "create")?.words;
  if (!number || !words) return undefined;
  const title = optionOf(words, "--title", /^-t/);
  return `Opened pull request #${number}${title && !title.includes(UNKNOWN) ? `: ${title}` : ""}`;
}

/** Such as "switched to main, pulled the latest commits", for a turn that did nothing but move between branches and remotes. */
export function gitErrandOf(turn: TurnSummary): string | undefined {
  if (turn.reads.length > 0 || programsOf(turn).some((program) => !program.startsWith("git ")))
    return undefined;
  const calls = turn.commands.flatMap(({ command, ok }) => (ok === false ? [] : gitCallsOf(command)));
  const deeds = calls.flatMap(({ action, words }) => {
    const [first, second] = words.filter((word) => !word.startsWith("-"));
    if (action === "pull") return "pulled the latest commits";
    if (action === "push")
      return words.some((word) => NO_PUSH.test(word)) ? [] : `pushed ${second ?? "the branch"}`;
    const isNew = words.some((word) => /^-[bBcC]$/.test(word));
    // `git checkout` also restores files.
    const isBranch =
      action === "switch" || (action === "checkout" && !words.some((word) => /^--$|\.[a-z]*$/.test(word)));
    return isBranch && first ? `${isNew ? "created the branch" : "switched to"} ${first}` : [];
  });
  return [...new Set(deeds)].slice(-MOST_NAMED).join(", ") || undefined;
}

/** The programs that did something, such as "git push" and "npm test", without those that only looked. */
function programsOf({ commands }: TurnSummary): string[] {
  const callsBy = (split: (command: string) => string[]) =>
    commands.flatMap(({ command }) => split(command.replace(/(?<=^|&& )\w+ (?=git |gh )/g, "")));
  const calls = [...callsBy(programCalls).filter((call) => GIT_WORK.test(call)), ...callsBy(actingCalls)];
  return [...new Set(calls.flatMap((call) => (PLUMBING.test(call) ? [] : (PROGRAM.exec(call)?.[1] ?? []))))];
}

/** Such as "Ran git push, npm test" or "Read cart.ts". Empty for a turn that only talked. */
export function stepsOf(turn: TurnSummary): string {
  const { commands, reads } = turn;
  const acting = programsOf(turn);
  if (reads.length > 0 && reads.length >= acting.length) return `Read ${namesOf(reads)}`;
  const looking = commands
    .flatMap(({ command }) => programCalls(command))
    .flatMap((call) => PROGRAM.exec(call)?.[1] ?? []);
  // A subcommand says more of what was looked at than `sed` does.
  const programs =
    acting.length > 0 ? acting : [...new Set([...looking.filter((each) => each.includes(" ")), ...looking])];
  return programs.length > 0 ? `Ran ${programs.slice(0, MOST_NAMED).join(", ")}` : "";
}

/** A few files by name, the project's own first. */
export function namesOf(steps: readonly { path: string }[]): string {
  const own = steps.filter(({ path }) => !/^[/~]/.test(path));
  const names = [
    ...new Set((own.length > 0 ? own : steps).map(({ path }) => path.slice(path.lastIndexOf("/") + 1))),
  ];
  const shown = names.slice(0, MOST_NAMED).filter((name) => name.length <= LONGEST_NAME);
  if (shown.length === 0) return names.length === 1 ? `${names[0]}` : `${names.length} files`;
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
