import { clipped, cut, printable, sentencesOf, stopWords } from "@backtrail/ranking";
import type { EventInput, Part } from "@backtrail/schema";
import { isAssent } from "./assent.js";
import { statementsOf } from "./prose.js";

/** What one turn could give its session as a title. Each is the first of its kind in the turn, and `reply` the last. */
export interface Topics {
  /** A plan's heading. */
  plan?: string;
  /** A prompt that names its subject. */
  request?: string;
  /** A prompt that asks for something without naming it, such as "fix tests" or a link. */
  errand?: string;
  /** The subject of a commit, or the title of a pull request. */
  work?: string;
  /** A sentence of the agent's that names a subject. */
  reply?: string;
}

const TITLE_LENGTH = 120;
/** Only this much of a text is looked at. */
const OPENING = 1200;
const LONGEST_PASTE = 20_000;
/** Words that fit any session. */
const ROUTINE = new Set(
  `ok okay yes yeah yep sure no please thanks thank hey hi hello claude codex let lets ll ve re don can could would
  should just now also again still go ahead keep going get got back want need think thought thoughts help try make do
  done doing continue resume proceed start next last latest new recent look see take check review investigate explain
  summarize address handle resolve fix fixes fixable update run implement plan work working works happen happened
  happening deal wrong broken fail fails failed failing failure failures test tests lint ci checks build error errors
  bug bugs issue issues problem pr prs pull request feedback comment comments discussion reply commit commits push
  merge rebase branch main master change changes code file files repo thing things some any much one clear coding session
  switch talk talking guys status ready remaining rest`.split(/\s+/),
);
const GREETING = /^(?:(?:hey|hi|hello)(?: \w+)?[,!.]|ok(?:ay)?[,.]?(?: so,?)?) +(?=\S)/i;
const GOES_ON =
  /^(?:so|but|and|or|then|yes|yeah|no|nope|hm+|wait|actually|sorry|still|perhaps|maybe|it|its|that|they|i (?:thought|meant?))\b/i;
const PRONOUN =
  /\b(?:it|its|this|that|these|those|them|they|there|ours|same|again|too|as well|still|instead)\b/i;
const PLAN_LABEL = /^(?:(?:implementation )?plan ?[:：–—-] *)/i;
/** A commit's type and its opening verb, which name no subject. */
const COMMIT_LEAD = /^(?:\w+!?: )?(?:(?:add|remove)\b)?/i;
const INTENTION = /^(?:now )?(?:I['’](?:ll|m)|I will|let me|let['’]s)\b/i;
const COMMAND = /^[/$][\w:-]+(?: |$)/;
const ISSUE = /[\w/.-]*#\d+/g;
const NUMBERED =
  /^https?:\/\/[^/]+\/(?:[^/]+\/)+?([^/]+)\/(?:-\/)?(?:issues|pull|discussions|merge_requests)\/(\d+)/;

/** A repository, or a file or folder in one, which a sentence may use as a name. */
const IN_REPOSITORY =
  /^https?:\/\/(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)\/[\w.-]+\/(?:(?:[\w.-]+\/)+?(?:-\/)?(?:blob|tree)\/[^?#]*\/)?([\w.-]+)\/?(?:[?#]|$)/;
/** A line of a log, of a stack trace or of a terminal's frame. */
const PASTED_LINE = /^[ \t]*(?:\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|at \S.*:\d+\)?$|[│┃╭╰⎿]).*$/gm;
/** Subjects of commits that only tidy up after the work. */
const HOUSEKEEPING = /^(?:style\b|wip\b|fixup!|(?:chore: )?merge (?:branch|origin|main|master|remote)\b)/i;

/** The start of a text, without the code and logs that were pasted into it. */
function openingOf(markdown: string): string {
  const prose = cut(markdown, LONGEST_PASTE)
    .replace(/```.*?(?:```|$)/gs, " ")
    .replace(PASTED_LINE, "");
  return cut(prose.trimStart(), OPENING);
}

function nameOfAddress(url: string): string {
  return NUMBERED.exec(url)?.slice(1).join("#") ?? IN_REPOSITORY.exec(url)?.[1] ?? "";
}

/** A text as one line of plain words: without Markdown, tags or addresses, and short enough for a title. */
export function plainTitle(markdown: string): string {
  const line = printable(openingOf(markdown))
    .replace(/!?\[([^\][\n]*)\]\([^()\s]+\)/g, "$1")
    .replace(/https?:\/\/[^\s<>)]*[^\s<>).,;:?!]/g, nameOfAddress)
    .replace(/\[(?:Image|Pasted text) #\d+[^\]\n]*\]|^\[\[[^\]\n]*\]\]|\\$|([_=─━-])\1{3,}/gm, " ")
    // A tag that is never closed is one that the text speaks of.
    .replace(/<\/?([a-z][\w-]*)(?: [^<>\n]*)?>/g, (tag, name) =>
      markdown.includes(`</${name}>`) ? " " : tag,
    )
    .replace(/^[ \t]*(?:#{1,6}|[-*+>]) +/gm, "")
    .replace(/(?<![\w/*])\*\*(?=[^\s/])([^\n]+?)\*\*/g, "$1")
    .replace(/`([^`\n]+)`/g, "$1")
    .replace(/\s+/g, " ")
    .replace(/ \.(?= |$)/g, ".")
    .trim();
  return shortened(line);
}

/** Cut after a sentence where one ends late enough, and else after a word. */
function shortened(line: string): string {
  if (line.length <= TITLE_LENGTH) return line;
  const start = line.slice(0, TITLE_LENGTH - 3);
  const sentences = /^.{70,}(?:(?<=\S{3})[.?!](?= )|[。？！])/.exec(start)?.[0];
  const words = /^.{80,}(?= )/.exec(start)?.[0];
  return sentences ?? (words ? `${words}...` : clipped(line, TITLE_LENGTH));
}

/** How many different words of a title could tell its session from another. Words that fit any session do not count. */
export function specificityOf(title: string): number {
  // Chinese and Japanese have no spaces, and about two characters to a word.
  const wordPattern = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2,3}|[\p{L}\p{M}]{2,}/gu;
  const words = title.replace(COMMAND, "").replace(ISSUE, " ").toLowerCase().match(wordPattern) ?? [];
  return new Set(words.filter((word) => !ROUTINE.has(word) && !stopWords().has(word))).size;
}

/**
 * The title that a part of a session's main thread suggests.
 *
 * @param text - What to read of it. Default: its `text`.
 */
export function topicOf(part: Part, text = part.text): Topics {
  if (part.type === "plan") {
    const [first = ""] = part.heading ? [part.heading] : statementsOf(cut(text, OPENING));
    return { plan: plainTitle(first).replace(PLAN_LABEL, "") || undefined };
  }
  if (part.type === "reply" && !part.isError) {
    const sentences = statementsOf(cut(text, OPENING)).slice(0, 3).map(plainTitle);
    return { reply: sentences.find((sentence) => specificityOf(sentence) >= 4 && !INTENTION.test(sentence)) };
  }
  const isRequest =
    part.type === "prompt" ? part.form !== "answer" && part.form !== "shell" : part.type === "agentMessage";
  return isRequest ? topicOfRequest(text) : {};
}

/** The title that a prompt suggests. */
export function topicOfRequest(whole: string): Topics {
  const text = openingOf(whole);
  const heading = /^#{1,2} (.+)\n/.exec(text)?.[1];
  const title = plainTitle(heading && specificityOf(heading) >= 2 ? heading : text).replace(GREETING, "");
  if (specificityOf(title) >= 2) return { request: title };
  // A long prompt may come to the point late.
  const later = sentencesOf(text)
    .map(plainTitle)
    .find((sentence) => specificityOf(sentence) >= 5);
  if (later) return { request: later };
  return /^\/\S*$/.test(title) ? {} : { errand: title || undefined };
}

/** Whether a request goes on from the talk before it: by its first word, or by a pronoun among few words of its own. */
export function leansOnTalk(request: string): boolean {
  return GOES_ON.test(request) || (PRONOUN.test(request) && specificityOf(request) < 5);
}

/** Whether a prompt says what it is about, in words or by a link. "ok do it" and "make a pr" lean on what went before. */
export function namesSubject(prompt: string): boolean {
  return (
    !isAssent(prompt) && (/https?:\/\/|#\d/.test(prompt) || topicOfRequest(prompt).request !== undefined)
  );
}

/** A turn's topics, with those of a later part of it added. */
export function withTopics(known: Topics | undefined, later: Topics): Topics {
  return {
    plan: known?.plan ?? later.plan,
    request: known?.request ?? later.request,
    errand: known?.errand ?? later.errand,
    work: known?.work && !HOUSEKEEPING.test(known.work) ? known.work : (later.work ?? known?.work),
    reply: later.reply ?? known?.reply,
  };
}

/** The title that a commit or a pull request suggests. */
export function topicOfEvent({ type, title }: EventInput): Topics {
  const isWork = (type === "git_commit" || type === "pull_request") && typeof title === "string";
  return { work: (isWork && plainTitle(title)) || undefined };
}

/**
 * A session's title, or an empty string when nothing in it says anything.
 *
 * @param turns - The topics of its turns, in order.
 * @param clientTitle - What its client calls it. Some clients just repeat the first prompt.
 */
export function sessionTitle(turns: readonly Topics[], clientTitle = ""): string {
  const given = plainTitle(clientTitle);
  const all = (kind: keyof Topics) => turns.flatMap((turn) => turn[kind] ?? []);
  const best = (titles: (string | undefined)[], words: number) =>
    titles.find((title) => title && specificityOf(title) >= words);
  const opening = turns.find(({ request, errand, reply }) => request ?? errand ?? reply) ?? {};
  const issue = opening.errand?.match(ISSUE)?.[0];
  const [reply] = all("reply");
  const work = all("work").filter((subject) => specificityOf(subject.replace(COMMIT_LEAD, "")) >= 1);
  return (
    best([given], 1) ??
    best(all("plan"), 2) ??
    best([opening.request], 3) ??
    // What is asked later leans on what went before, so the work that was done says more.
    work.find((subject) => !HOUSEKEEPING.test(subject)) ??
    opening.request ??
    work[0] ??
    (issue && reply ? shortened(`${issue}: ${reply}`) : undefined) ??
    best([opening.errand], 1) ??
    best(all("request"), 3) ??
    [reply, ...all("request"), ...all("plan"), best(all("errand"), 1), given, ...all("errand")].find(
      Boolean,
    ) ??
    ""
  );
}
