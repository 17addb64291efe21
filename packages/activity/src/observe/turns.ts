import { clipped, countShared, termsOf } from "@backtrail/ranking";
import { type KnownCause, placeKey, type StoredObservation } from "@backtrail/schema";
import type { TurnDigest } from "../digests/model.js";
import { isAssent } from "../talk/assent.js";
import { conceptsIn, statementIn } from "../talk/prose.js";
import { kindOfWork } from "../turn/kind.js";
import type { CommitStep } from "../turn/steps.js";
import { commitId, stableId } from "./ids.js";
import { asTitle } from "./title.js";

/** The most earlier turns that one commit is attributed to. */
const MOST_COMMITTED_TURNS = 20;
/** A digest gives such a path only to a file outside the project. */
export const ABSOLUTE = /^(?:[\\/~]|[A-Za-z]:[\\/])/;
type Dated = TurnDigest & { time: number };

function turnId(turn: TurnDigest): string {
  return stableId("turn", placeKey(turn));
}

export function pathsOf(steps: readonly { path: string }[]): string[] {
  return [...new Set(steps.map(({ path }) => path))];
}

/** The observations of one session: its turns that did or decided something, and its commits. */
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
  const observations = dated.flatMap((turn) => {
    const hasActed = turn.changes.length + turn.commits.length > 0;
    // A turn that was rewound counts only if it changed files or committed, since a rewind may not undo that.
    if (turn.abandoned && !hasActed) return [];
    const hasLooked = turn.reads.length + turn.commands.length > 0;
    const observation = observeTurn(
      turn,
      answered.get(turn),
      proposals.has(turn) && !isRestated(turn, standing),
    );
    return hasActed || hasLooked || proposals.has(turn) || observation.type === "decision" ? observation : [];
  });
  return [...observations, ...observeCommits(dated)];
}

/** Whether a later turn states this one's proposal as decided. Then only that turn is the decision, as in the wiki. */
function isRestated({ proposal, time }: Dated, turns: readonly Dated[]): boolean {
  if (!proposal) return false;
  const terms = termsOf(proposal);
  return turns.some(
    (later) => later.time > time && later.decision && countShared(termsOf(later.decision), terms) >= 2,
  );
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
 * @param isAccepted - Whether what this turn's reply proposes counts as decided.
 */
export function observeTurn(turn: Dated, proposal?: TurnDigest, isAccepted = false): StoredObservation {
  const reply = turn.abandoned ? "" : turn.reply;
  const decision = turn.abandoned ? undefined : (turn.decision ?? (isAccepted ? turn.proposal : undefined));
  const filesModified = pathsOf(turn.changes);
  const request = turn.prompt.length >= 20 && !isAssent(turn.prompt) ? turn.prompt : undefined;
  const title =
    decision ?? statementIn(reply) ?? request ?? turn.commits[0]?.subject ?? (turn.prompt || turn.title);
  return {
    id: turnId(turn),
    type: decision ? "decision" : kindOfWork(turn, title),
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
      [...(turn.abandoned ? [] : turn.changes), ...turn.commits].map((step) => ({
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
