import { isAssent, type ProjectChanges } from "@backtrail/activity";
import type { TurnDigest } from "@backtrail/activity/digests";
import { type Author, chainsOf, described } from "@backtrail/causal-graph/stored";
import type { WhyEntry } from "../schemas.js";
import type { OpenedGraph } from "../source.js";
import { digestOf } from "./authors.js";

/** How many prompts back the request behind an "ok" is looked for. */
const MOST_ASSENTS = 6;

/** An entry but for its outcome, and what git must be asked for that. */
export function explain(
  source: OpenedGraph,
  { note, relation, evidence }: Author,
): { entry: Omit<WhyEntry, "outcome">; work: ProjectChanges } {
  const { commits, ...chains } = chainsOf(source, note);
  const digest = digestOf(source, note);
  const isAuthor = relation !== "read" && relation !== "mention";
  const made = isAuthor ? commits.map(({ sha = "", title: subject, ref }) => ({ sha, subject, ref })) : [];
  const entry = {
    relation,
    evidence,
    observation: described(source, [note])[0] as WhyEntry["observation"],
    request: digest ? requestBehind(source, digest) : null,
    commits: made,
    ...chains,
  };
  const root = note.root ?? "";
  const work = {
    root,
    cwd: digest?.cwd ?? root,
    changes: (isAuthor && digest?.changes) || [],
    commits: made.map((commit) => ({ ...commit, step: 0, time: null, branch: null })),
  };
  return { entry, work };
}

/** What the user asked for, where the turn's own prompt only agrees to something or comes from another agent. */
function requestBehind({ activity }: OpenedGraph, digest: TurnDigest): WhyEntry["request"] {
  const { sessionId, agentId, time } = digest;
  const own =
    agentId === null
      ? digest
      : activity
          ?.turnsOf(digest)
          .findLast((each) => each.agentId === null && (each.time ?? 0) <= (time ?? 0));
  if (!own) return null;
  const from = Math.max(0, own.turn - MOST_ASSENTS);
  const turns = isAssent(own.prompt) ? activity?.turnsFrom(sessionId, null, from, own.turn - from) : [own];
  const asked = turns?.findLast(({ prompt, abandoned }) => prompt !== "" && !abandoned && !isAssent(prompt));
  return asked && asked !== digest ? { prompt: asked.prompt, ref: asked.ref } : null;
}
