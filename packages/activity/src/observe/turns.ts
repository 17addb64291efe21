import { clipped } from "@backtrail/ranking";
import { type KnownCause, placeKey, type StoredObservation } from "@backtrail/schema";
import type { TurnDigest } from "../digests/model.js";
import { commitCallsOf } from "../shell/commit-calls.js";
import { isAssent } from "../talk/assent.js";
import { conceptsIn } from "../talk/prose.js";
import { kindOfWork } from "../turn/kind.js";
import type { CommandStep, CommitStep } from "../turn/steps.js";
import { commitId, turnId } from "./ids.js";
import { nameOfTurn } from "./name/name.js";
import { asTitle } from "./title.js";

/** The most earlier turns that one commit is attributed to. */
const MOST_COMMITTED_TURNS = 20;
/** A digest gives such a path only to a file outside the project. */
export const ABSOLUTE = /^(?:[\\/~]|[A-Za-z]:[\\/])/;
type Dated = TurnDigest & { time: number };

export function pathsOf(steps: readonly { path: string }[]): string[] {
  return [...new Set(steps.map(({ path }) => path))];
}

/** The observations of one session: its turns that did or proposed something, and its commits. */
export function observeSession(turns: readonly TurnDigest[]): StoredObservation[] {
  const dated = turns.filter((turn): turn is Dated => turn.time !== null);
  const standing = dated.filter((turn) => !turn.abandoned);
  const answered = new Map<Dated, Dated>();
  for (const [position, turn] of standing.entries()) {
    const previous = standing[position - 1];
    if (previous?.agentId === turn.agentId && previous.reply && isAssent(turn.prompt))
      answered.set(turn, previous);
  }
  const proposals = new Set(answered.values());
  const commits = observeCommits(dated);
  const subjects = new Map(commits.flatMap(({ causes = [], title }) => causes.map(({ id }) => [id, title])));
  const observations = dated.flatMap((turn) => {
    const hasActed = turn.changes.length + turn.commits.length > 0;
    // A turn that was rewound counts only if it changed files or committed, since a rewind may not undo that.
    if (turn.abandoned && !hasActed) return [];
    const hasLooked = turn.reads.length + turn.commands.length > 0;
    return hasActed || hasLooked || proposals.has(turn)
      ? observeTurn(turn, answered.get(turn), subjects.get(turnId(turn)))
      : [];
  });
  return [...observations, ...commits];
}

function placeIn(turn: TurnDigest) {
  return {
    project: turn.project,
    projectId: turn.projectId || undefined,
    root: turn.root || undefined,
    sessionId: turn.sessionId,
    agentId: turn.agentId ?? undefined,
    turn: turn.turn,
    isGuessed: true,
  };
}

/**
 * @param proposal - The turn whose reply this one's prompt agrees to.
 * @param commit - The subject of the commit that took in its edits.
 */
export function observeTurn(turn: Dated, proposal?: TurnDigest, commit?: string): StoredObservation {
  const reply = turn.abandoned ? "" : turn.reply;
  const filesModified = pathsOf(turn.changes);
  const title = nameOfTurn({ ...turn, reply }, commit);
  return {
    id: turnId(turn),
    type: filesModified.length === 0 && silentCommits(turn).length > 0 ? "change" : kindOfWork(turn, title),
    time: turn.time,
    endedAt: turn.endTime ?? undefined,
    sequence: turn.turn * 2,
    ...placeIn(turn),
    place: placeKey(turn),
    ref: turn.ref,
    title: asTitle(title) || `Turn ${turn.turn}`,
    prompt: turn.prompt,
    narrative: reply,
    concepts: conceptsIn(`${turn.prompt}\n${reply}`),
    filesRead: pathsOf(turn.reads),
    filesModified,
    causes: proposal && [
      {
        id: turnId(proposal),
        evidence: `The answer to it was "${clipped(asTitle(turn.prompt), 80)}"`,
        confidence: 0.9,
      },
    ],
    isAbandoned: turn.abandoned || undefined,
  };
}

/** A commit is attributed to the turn that made it, and to those that changed files since the commit before. */
function observeCommits(turns: readonly Dated[]): StoredObservation[] {
  const steps = turns
    .flatMap((turn) =>
      [...(turn.abandoned ? [] : turn.changes), ...turn.commits, ...silentCommits(turn)].map((step) => ({
        turn,
        step,
        time: step.time ?? turn.time,
      })),
    )
    .sort((a, b) => a.time - b.time || (a.turn === b.turn ? a.step.step - b.step.step : 0));
  const commits = new Map<string, StoredObservation>();
  const uncommitted = new Map<Dated, string>();
  for (const { turn, step, time } of steps) {
    if ("path" in step) {
      if (!uncommitted.has(turn) && !ABSOLUTE.test(step.path)) uncommitted.set(turn, step.path);
      continue;
    }
    if ("command" in step) {
      for (const editor of uncommitted.keys())
        if (editor.agentId === turn.agentId) uncommitted.delete(editor);
      continue;
    }
    const id = commitId(step.sha, step.subject);
    // Sub-agents work side by side, and each commits only its own. A revert takes in no edit at all.
    const isRevert = step.subject.startsWith('Revert "');
    const taken = [...uncommitted].filter(
      ([editor]) => !isRevert && (turn.agentId === null || editor.agentId === turn.agentId),
    );
    for (const [editor] of taken) uncommitted.delete(editor);
    const causes = causesOf(step, turn, taken);
    if (commits.has(id)) continue;
    const { sha, subject, ref } = step;
    const title = asTitle(subject) || `Commit ${sha}`;
    const when = { time: Math.max(time, turn.time), sequence: turn.turn * 2 + 1 };
    commits.set(id, { id, type: "commit", ...when, ...placeIn(turn), sha, ref, title, causes });
  }
  return [...commits.values()];
}

/** The commands that committed without printing a hash. The edits before them belong to no later commit. */
function silentCommits({ commands, commits }: Dated): CommandStep[] {
  return commits.length > 0
    ? []
    : commands.filter(({ command, ok }) => ok !== false && commitCallsOf(command).length > 0);
}

function causesOf({ sha }: CommitStep, maker: Dated, taken: readonly [Dated, string][]): KnownCause[] {
  const editors = taken.filter(([turn]) => turn !== maker);
  return [
    ...editors.slice(-MOST_COMMITTED_TURNS).map(([turn, path]) => ({
      id: turnId(turn),
      evidence: `${sha.slice(0, 7)} is the session's first commit after the change of ${path}`,
      confidence: 0.8,
    })),
    { id: turnId(maker), evidence: `The turn made commit ${sha.slice(0, 7)}` },
  ];
}
