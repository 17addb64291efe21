import { GitError, type GitSetting, runGit } from "@backtrail/schema/log";
import { type LogRecord, logFormat } from "./log.js";
import { type CommitSighting, type PlacedSighting, subjectKey } from "./sighting.js";
import { versionsOf } from "./versions.js";

/** Which of a repository's commits to look at. */
export interface OwnCommitsQuery {
  project: string;
  /** What the transcripts of the project say of commits. */
  calls: readonly PlacedSighting[];
  /** Epoch milliseconds. Of the commits before it, only the newest hundred count. */
  since: number;
}

const MOST_LISTED = 10_000;
const MOST_EARLIER = 100;
/** Several people's agents and jobs commit under such an address. */
const SHARED_ADDRESS = /\[bot\]|^(?:no-?reply|bot|ci|actions?|agent|cursoragent|codex|copilot|claude)@|^$/;

/**
 * The user's own commits, newest first: those under the address in git's settings, and those that a session made.
 * Where the settings name no address, it is the one under which the sessions commit.
 *
 * @throws `GitError`.
 */
export async function ownCommits(
  git: GitSetting,
  query: OwnCommitsQuery,
): Promise<{ sha: string; authoredAt: number; sessionId: string | undefined }[]> {
  const { args, parse } = logFormat();
  const log = async (options: string[], revisions: string[]) =>
    parse(await runGit(git, [...args, "--ignore-missing", ...options, "--stdin"], revisions));
  const branches = await relatedBranches(git);
  if (branches.length === 0) return [];
  const listed = await log([`--max-count=${MOST_LISTED}`], branches);
  const made = madeBySessions(listed, query);

  const [email, name] = await Promise.all([
    answer(git, "config", "user.email"),
    answer(git, "config", "user.name"),
  ]);
  const authors = [{ email: email.toLowerCase(), author: name }];
  if (!email) {
    // A squashed branch is gone from the log, but its commits may still be there.
    const hashes = query.calls.flatMap(({ sighting }) => (sighting.of === "commit" && sighting.hash) || []);
    const loose = hashes.length > 0 ? await log(["--no-walk"], hashes) : [];
    for (const each of [...made.keys(), ...madeBySessions(loose, query).keys()])
      if (each.email === each.committerEmail && !SHARED_ADDRESS.test(each.email))
        authors.push({ email: each.email.toLowerCase(), author: each.author });
  }
  const [emails, names] = [
    new Set(authors.map((each) => each.email)),
    new Set(authors.map((each) => each.author)),
  ];
  // GitHub signs a squash with the author's name and a private address.
  const isOwn = ({ email, author }: LogRecord) =>
    (email !== "" && emails.has(email.toLowerCase())) ||
    (author !== "" && names.has(author) && email.endsWith("@users.noreply.github.com"));
  let earlier = 0;
  return listed
    .filter(
      (each) =>
        made.has(each) || (isOwn(each) && (each.committedAt >= query.since || earlier++ < MOST_EARLIER)),
    )
    .map((each) => ({ sha: each.sha, authoredAt: each.authoredAt, sessionId: made.get(each) }));
}

/** Empty where git has no answer, as for a setting that is not made. */
async function answer(git: GitSetting, ...args: string[]): Promise<string> {
  try {
    return (await runGit(git, args)).toString().trim();
  } catch (error) {
    if (error instanceof GitError && error.kind === "refused") return "";
    throw error;
  }
}

/** Tools keep their own records, such as a built site, on branches that share no history with the work. */
async function relatedBranches(git: GitSetting): Promise<string[]> {
  const root = await answer(git, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
  if (!root) return [];
  const refs = ["refs/heads", "refs/remotes/*/HEAD"];
  const tips = await answer(git, "for-each-ref", "--format=%(objectname)", `--contains=${root}`, ...refs);
  return ["HEAD", ...tips.split("\n").filter(Boolean)];
}

/** An amend or a cherry-pick can be of anybody's commit, so only a call that wrote a new one counts. */
function madeBySessions(
  records: readonly LogRecord[],
  { project, calls }: OwnCommitsQuery,
): Map<LogRecord, string> {
  const isCommit = (each: PlacedSighting): each is PlacedSighting<CommitSighting> =>
    each.sighting.of === "commit";
  const logged = new Map(
    records.map((record): [PlacedSighting<CommitSighting>, LogRecord] => {
      const { sha, subject, authoredAt, committedAt } = record;
      const sighting = {
        of: "commit",
        hash: sha.slice(0, 7),
        subject: subjectKey(subject),
        authoredAt,
        committedAt,
      } as const;
      return [{ eventId: sha, project, sessionId: null, time: authoredAt, sighting }, record];
    }),
  );
  const all = [...logged.keys(), ...calls.filter(isCommit)].sort((a, b) => a.time - b.time);
  const made = versionsOf(all).flatMap((versions) => {
    const seen = versions.flat();
    const writers = seen.filter(
      ({ sessionId, sighting }) => sessionId && !sighting.amends && !sighting.authoredAt,
    );
    return seen.flatMap((each): [LogRecord, string][] => {
      const record = logged.get(each);
      // The time alone could be that of a colleague's commit.
      const sessionId = writers.find(({ sighting }) => sighting.subject === each.sighting.subject)?.sessionId;
      return record && sessionId ? [[record, sessionId]] : [];
    });
  });
  return new Map(made);
}
