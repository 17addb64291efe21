import { isAssent, namesSubject, type ProjectChanges } from "@backtrail/activity";
import type { TurnDigest } from "@backtrail/activity/digests";
import { type Author, chainsOf, described } from "@backtrail/causal-graph/stored";
import { countShared, keywordsOf } from "@backtrail/ranking";
import type { StoredObservation } from "@backtrail/schema";
import { placedDecisions } from "../decisions.js";
import type { WhyEntry, WhyResult } from "../schemas.js";
import type { OpenedGraph } from "../source.js";
import { digestOf } from "./edits.js";

/** How many prompts back the request behind an "ok" is looked for. */
const MOST_ASSENTS = 6;
const MOST_DECISIONS = 3;

/** An entry but for its outcome, and what git must be asked for that. */
export function explain(
  source: OpenedGraph,
  { note, relation, evidence, path }: Author,
  asked: WhyResult["commit"],
): { entry: Omit<WhyEntry, "outcome">; work: ProjectChanges } {
  const { commits, ...chains } = chainsOf(source, note);
  const digest = digestOf(source, note);
  const isAuthor = relation !== "read" && relation !== "mention";
  const made = isAuthor ? commits.map(({ sha = "", title: subject, ref }) => ({ sha, subject, ref })) : [];
  const request = digest && requestBehind(source, digest, asked?.subject ?? note.title);
  const changes = (isAuthor && digest?.changes) || [];
  const entry = {
    relation,
    evidence,
    observation: described(source, [note])[0] as WhyEntry["observation"],
    request: request && request !== digest ? { prompt: request.prompt, ref: request.ref } : null,
    decisions: digest && isAuthor ? decisionsBehind(source, note, request ?? digest, asked?.subject) : [],
    editRef: (changes.find((change) => change.path === path) ?? changes[0])?.ref ?? null,
    commits: made,
    ...chains,
  };
  const root = note.root ?? "";
  const work = {
    root,
    cwd: digest?.cwd ?? root,
    changes,
    commits: made.map((commit) => ({ ...commit, step: 0, time: null, branch: null })),
  };
  return { entry, work };
}

/**
 * What the user asked for, where the turn's own prompt names no subject, as "ok" and "make a pr" do not, is a remark
 * on something else, or comes from another agent.
 *
 * @param work - What was done, in a line.
 */
function requestBehind({ activity }: OpenedGraph, digest: TurnDigest, work: string): TurnDigest | undefined {
  const { sessionId, agentId, time } = digest;
  const own =
    agentId === null
      ? digest
      : activity
          ?.turnsOf(digest)
          .findLast((each) => each.agentId === null && (each.time ?? 0) <= (time ?? 0));
  if (!own) return undefined;
  const from = Math.max(0, own.turn - MOST_ASSENTS);
  const words = keywordsOf(work);
  const sharedBy = ({ prompt }: TurnDigest) => countShared(keywordsOf(prompt), words);
  if (namesSubject(own.prompt) && sharedBy(own) > 0) return own;
  const earlier = activity?.turnsFrom(sessionId, null, from, own.turn - from) ?? [];
  const turns = [...earlier, own].filter(
    ({ prompt, abandoned }) => prompt !== "" && !abandoned && !isAssent(prompt),
  );
  const named = turns.filter(({ prompt }) => namesSubject(prompt));
  // What was asked before an earlier commit was settled by it.
  const open = named.filter(
    ({ turn }) => !earlier.some((each) => each.turn >= turn && each.commits.length > 0),
  );
  return open.findLast((turn) => sharedBy(turn) >= 2) ?? named.at(-1) ?? turns.at(-1);
}

/**
 * The decisions that were settled from the request to the turn. A long turn makes several commits, so one commit's
 * reason counts only for that commit.
 */
function decisionsBehind(
  { workspace, activity }: OpenedGraph,
  note: StoredObservation,
  request: TurnDigest,
  subject = note.title,
): WhyEntry["decisions"] {
  if (!activity) return [];
  const words = keywordsOf(subject);
  return placedDecisions(workspace, activity, { sessionId: note.sessionId })
    .filter(
      ({ digest: { time } }) => time !== null && time >= (request.time ?? note.time) && time <= note.time,
    )
    .map(({ event: { summary, rationale = "", ref, source } }) => ({
      decision: { summary, rationale, ref },
      source,
      shared: countShared(keywordsOf(summary), words),
    }))
    .filter(({ source, shared }) => source !== "commit" || shared * 2 > words.size)
    .sort((a, b) => Number(b.source === "plan") - Number(a.source === "plan") || b.shared - a.shared)
    .slice(0, MOST_DECISIONS)
    .map(({ decision }) => decision);
}
