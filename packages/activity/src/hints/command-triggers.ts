import { escaped } from "@backtrail/ranking";
import { programsIn, SHUNNED } from "../talk/rulings/programs.js";

const HAS_SUBCOMMANDS =
  /^(?:git|gh|npm|pnpm|yarn|bun|pip|uv|cargo|go|make|docker|kubectl|helm|terraform|prisma)$/;
/** What follows a program's name when the sentence goes on, as in "never use npm here". */
const NO_SUBCOMMAND =
  /^(?:-.*|\w{4,}ly|a[st]|and|any\w*|again|because|but|commands?|ever|for|from|here|i[fnt]|inside|o[nr]|please|since|to|unless|use|we|when\w*|with\w*|yourself|)$/;
const TASK = String.raw`^(?!git |gh |grep |rg |ls |cat |sed |find |echo |head |tail |mkdir |cd )(?:\S+ ){0,3}(?:\S*[/:])?`;
/** The start of a call that adds a dependency. */
export const INSTALLS = "^(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|cargo|go)(?: pip)? (?:add|install|i|get)";

/** How prose names an act, and the calls that do it. Words that one entry has taken are hidden from those after it. */
const ACTS: readonly [said: RegExp, call: string][] = [
  [
    /force.?push\w*(?: to \w+)?|push\w* (?:with )?(?:--force|-f\b)/i,
    String.raw`^git push\b.* (?:-f\b|--force|\+\w)`,
  ],
  [
    /push\w* (?:\w+ ){0,2}(?:to|on) `?(?:main|master)\b/i,
    String.raw`^git push(?: -\S+)*(?: \w+)?$|^git push\b.*[ :](?:main|master)(?: |$)`,
  ],
  [/\bpush(?:es|ing)?\b(?! (?:through|back|notif|event))/i, String.raw`^git push\b`],
  [/\bamend\w*(?: \w+){0,2}/i, String.raw`^git commit\b.* --amend`],
  [/\brebas\w+(?: \w+){0,2}/i, String.raw`^git (?:rebase\b|pull\b.* --rebase)`],
  [/\b(?:squash|merg(?:e|ing)\b)(?: \w+){0,3}/i, "^(?:git|gh pr) merge(?: |$)"],
  [/\bcommit(?:s|ting)?\b(?! (?:hash|sha|id))/i, String.raw`^git commit\b`],
  [/\bstash/i, "^git stash(?! (?:list|show))"],
  [
    /\b(?:new|feature|create an?|creating an?) branch|\bbranch(?:ing|es)? (?:off|from|names?)\b/i,
    String.raw`^git (?:checkout\b.* -b|switch\b.* -c|worktree add)\b`,
  ],
  [
    /(?<=\b(?:never|not|no|dont|\w+n't)\b.*)\bdraft (?:prs?|pull requests?)/i,
    "^gh pr create .*(?:--draft|-d)(?: |$)",
  ],
  [/\b(?:prs?|pull requests?)\b(?! (?:comment|review|feedback))/i, String.raw`^gh pr create\b`],
  [/\bdeploy(?:s|ing)?\b/i, String.raw`${TASK}deploy\b`],
  [/\bpublish(?:ing)?\b/i, `${TASK}publish(?: |$)`],
  [
    /\b(?:run|running|execut\w+|apply\w*) (?:\w+ ){0,2}migrations?\b/i,
    String.raw`${TASK}migrat(?:e|ion:run)\b`,
  ],
  [
    /\brun(?:ning)? (?:\w+ ){0,2}(?:tests|test suite)\b/i,
    String.raw`${TASK}(?<=.)test\b|${TASK}(?:vitest|jest|pytest)\b`,
  ],
  [
    /\b(?:add|install)\w* (?:\w+ ){0,2}(?:dependenc|deps\b|packages?\b)/i,
    String.raw`${INSTALLS}(?: -\S+)* [\w@]`,
  ],
];

const RUN_WITH = /\brun(?:ning)? \x60?([a-z][\w-]*(?: [\w:-]+)?)\x60? (?:with|through|via|in|from)\b/gi;
const BANNED_BASE =
  /\b(?:never|not|dont|\w+n't)\b.* (?:prs?|pull requests?) (?:against|into|targeting) (?:the )?`?([\w/-]+)/i;
/** In "set the tool to push elsewhere", it is not the agent that pushes. */
const ACT_OF_ANOTHER = /\b(?:configure|set(?: up)?|tell|get|make) (?!sure)(?:\S+ ){1,3}to \w+/gi;
const BANNED_FLAG = /\b(?:never|not|dont|\w+n't|avoid)\b(?: \w+){0,3} `?(--[a-z][\w-]+)/gi;

/** Patterns for the program calls that a rule is about. Those that already do as it says are left out. */
export function commandsUnder(rule: string): string[] {
  const rivals = rivalsOf(rule);
  const flags = Array.from(rule.matchAll(BANNED_FLAG), ([, flag]) => ` ${flag}\\b`);
  const named = [...rule.matchAll(SHUNNED), ...rule.matchAll(RUN_WITH)].map(([, words = ""]) =>
    callOf(words),
  );
  // "Never run git push --force" is about that command, and not about every push.
  const isExact = flags.length > 0 || rivals.length > 0 || named.some((call) => call.includes(".*"));
  const base = BANNED_BASE.exec(rule)?.[1];
  if (base) return [`^gh pr create .*(?:--base|-B)[ =]${escaped(base)}`];
  let rest = isExact ? "" : rule.replace(ACT_OF_ANOTHER, "");
  const acts = ACTS.flatMap(([said, call]) => {
    const before = rest;
    rest = rest.replace(said, "…");
    return rest === before ? [] : call;
  });
  return [...new Set([...rivals, ...flags, ...named, ...acts])];
}

/** Patterns for the programs that a text rules out by choosing another for their job. */
export function rivalsOf(text: string): string[] {
  // These only ask a registry, which any of them may do.
  return programsIn(text).ruledOut.map((name) => `${callOf(name)}(?!view|info|--version)`);
}

/** The program that some words begin with, and its subcommand and flags if they go on to name them. */
function callOf(text: string): string {
  const [program = "", ...rest] = text.replace(/\.$/, "").split(" ");
  const [next = ""] = rest;
  const isSubcommand = HAS_SUBCOMMANDS.test(program) && !NO_SUBCOMMAND.test(next);
  const subcommand = isSubcommand ? rest.slice(0, next === "run" && program !== "docker" ? 2 : 1) : [];
  const needs = [...subcommand, ...rest.slice(0, 3).filter((word) => word.startsWith("-"))];
  const ahead = needs.map((word) => `(?=.* ${escaped(word)}(?: |$))`).join("");
  return `^${ahead}(?:(?:npx|bunx|python3? -m) )?${escaped(program)}3?(?: |$)`;
}
