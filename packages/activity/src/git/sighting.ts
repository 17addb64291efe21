import { type EventInput, hash, parseCommitSummary } from "@backtrail/schema";

/** What one event says of a commit, in numbers. It is enough to recognise the commit in another event. */
export interface CommitSighting {
  of: "commit";
  /** The first seven digits. */
  hash?: string;
  parent?: string;
  /** A hash of the subject. */
  subject?: number;
  /** Epoch milliseconds, as git has them. An amend and a rebase keep the first and change the second. */
  authoredAt?: number;
  committedAt?: number;
  /** When the call that made it began. */
  calledAt?: number;
  amends?: true;
  /** The call failed, or was still running, so only the repository can tell whether it made a commit. */
  doubt?: "failed" | "running";
  /** Hashes of the subjects of the commits that it may be the squash of. */
  squashes?: number[];
  /** How many of its session's last commits were undone to make it. */
  undone?: number;
  /** For `fixup! Subject`, the hash of that subject. */
  fixes?: number;
  /** Its subject says that it is a squash. */
  isSquash?: true;
  /** The pull request that its subject names, as in `Fix it (#12)`. */
  pullRequest?: number;
}

/** The same for a pull request. */
export interface PullRequestSighting {
  of: "pullRequest";
  action: string;
  number?: number;
  /** A hash of the address. */
  url?: number;
}

/** What one event says of a commit or a pull request. */
export type Sighting = CommitSighting | PullRequestSighting;

/** A sighting, and where it was made. */
export interface PlacedSighting<Kind extends Sighting = Sighting> {
  eventId: string;
  project: string;
  /** The session whose transcript holds it. Null for an event of a log. */
  sessionId: string | null;
  /** Epoch milliseconds. */
  time: number;
  sighting: Kind;
}

const MOST_SQUASHED = 250;
const SQUASHED = "Squashed commit of";
const FIXUP = /^(?:(?:fixup|squash|amend)! )+/;
const NUMBERED = / \(#(\d{1,9})\)$/;

/** Equal for two spellings of a subject, whatever a shell made of its quotes and spaces. */
export function subjectKey(subject: string): number {
  return hash(0, subject.replace(/[\s\\'"`]+/g, ""), 300) % 2 ** 32;
}

/** Any program may write a log, so no field is trusted to have its type. */
const textOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);
const timeOf = (value: unknown) => Date.parse(textOf(value) ?? "") || undefined;

/** Undefined for an event of any other kind. */
export function sightingOf(event: EventInput, calledAt?: number): Sighting | undefined {
  if (event.type === "pull_request") {
    const url = textOf(event.url);
    return {
      of: "pullRequest",
      action: event.pr_action === "merged" || event.pr_action === "linked" ? event.pr_action : "opened",
      number: Number(event.pr_number) || undefined,
      url: url ? hash(0, url.toLowerCase()) : undefined,
    };
  }
  const isAttempt = event.type === "attempted_commit";
  if (event.type !== "git_commit" && !isAttempt) return undefined;
  const told = parseCommitSummary(event.summary ?? "");
  const subject = textOf(event.title) ?? (told.hash ? told.subject : undefined);
  // An import dates a commit by its author, where a hook gives the time at which it ran.
  const isImported = event.author !== undefined && event.session_id === undefined;
  const squashes = squashedSubjects(subject ?? "", textOf(event.body) ?? "");
  return {
    of: "commit",
    hash: (textOf(event.commit_hash) ?? told.hash).slice(0, 7) || undefined,
    parent: textOf(event.parent_hash)?.slice(0, 7),
    subject: subject ? subjectKey(subject) : undefined,
    authoredAt: timeOf(event.authored_at ?? (isImported && event.timestamp)),
    committedAt: timeOf(event.committed_at),
    calledAt,
    amends: event.commit_action === "amend" || undefined,
    doubt: isAttempt ? (event.is_running ? "running" : "failed") : undefined,
    squashes: squashes.length > 0 ? squashes.slice(0, MOST_SQUASHED).map(subjectKey) : undefined,
    undone: Number(event.squashed_commits) || undefined,
    fixes: subject && FIXUP.test(subject) ? subjectKey(subject.replace(FIXUP, "")) : undefined,
    isSquash: NUMBERED.test(subject ?? "") || subject?.startsWith(SQUASHED) || undefined,
    pullRequest: Number(NUMBERED.exec(subject ?? "")?.[1]) || undefined,
  };
}

/** GitHub lists the subjects after `* `, `git merge --squash` indents them, and a rebase makes each a paragraph. */
function squashedSubjects(subject: string, body: string): string[] {
  if (subject.startsWith(SQUASHED))
    return Array.from(body.matchAll(/^ {4}(\S.*)/gm), ([, line = ""]) => line);
  const paragraphs = body.split(/\r?\n\s*\n/).filter((each) => each && !each.includes("\n"));
  if (!NUMBERED.test(subject)) return subject.startsWith("Merge ") ? [] : paragraphs;
  const listed = Array.from(body.matchAll(/^\* (.+)/gm), ([, line = ""]) => line);
  return [subject.replace(NUMBERED, ""), ...listed];
}
