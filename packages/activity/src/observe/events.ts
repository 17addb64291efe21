import { cut } from "@backtrail/ranking";
import { placeKey, type StoredObservation } from "@backtrail/schema";
import type { EventDigest } from "../digests/model.js";
import { conceptsIn, statementsOf } from "../talk/prose.js";
import { commitId, stableId } from "./ids.js";
import { asTitle } from "./title.js";
import { pathsOf } from "./turns.js";

/** The type of an observation that `import claude-mem` has kept. */
export const IMPORTED_OBSERVATION = "claude_mem_observation";

const NARRATIVE_LENGTH = 4000;

/** Any program may write a log, so no field is trusted to have its type. */
const textsOf = (...values: unknown[]) =>
  values.flat().filter((value): value is string => typeof value === "string" && value.trim() !== "");
const observationId = (eventId: string) => stableId("event", eventId);

/** The observations of a logged event. Most types have none, unless the event names a playbook. */
export function observeEvent(digest: EventDigest): StoredObservation[] {
  const { event, time } = digest;
  if (time === null) return [];
  const base = {
    id: observationId(event.event_id),
    time,
    project: digest.project,
    projectId: digest.projectId || undefined,
    root: digest.root || undefined,
    sessionId: digest.sessionId ?? undefined,
    place: placeKey({ eventId: event.event_id }),
    ref: digest.ref,
    playbookId: textsOf(event.playbook_id)[0],
    filesRead: pathsOf(digest.reads),
    filesModified: pathsOf(digest.changes),
    isGuessed: true,
  };
  const observation = (type: string, title: string | undefined, ...prose: unknown[]): StoredObservation => {
    const narrative = cut([...new Set(textsOf(...prose))].join("\n"), NARRATIVE_LENGTH);
    const named = asTitle(title ?? textsOf(event.summary)[0] ?? "") || event.type;
    return { ...base, type, title: named, narrative, concepts: conceptsIn(narrative) };
  };

  const [commit] = digest.commits;
  if (commit) {
    const subject = textsOf(event.title)[0] ?? commit.subject;
    const made = {
      ...observation("commit", subject, event.body),
      id: commitId(commit.sha, subject),
      sha: commit.sha,
    };
    // A turn's observation of this commit replaces this one and has no playbook, so the playbook gets its own.
    if (base.playbookId === undefined) return [made];
    return [
      { ...made, playbookId: undefined },
      { ...observation(event.type, subject), sequence: 1 },
    ];
  }
  switch (event.type) {
    case "milestone_session_wrapup": {
      const [summary = ""] = textsOf(event.description, event.summary);
      const open = textsOf(event.unresolved).map((each) => `Unresolved: ${each}`);
      return [observation("wrapup", statementsOf(summary)[0], summary, event.key_insight, open)];
    }
    case "investigation":
      return [observation("investigation", textsOf(event.symptom)[0], event.symptom, event.hypothesis)];
    case "investigation_outcome": {
      const [outcome = "closed"] = textsOf(event.outcome);
      const [evidence = "the investigation"] = textsOf(event.evidence);
      const causes = textsOf(event.resolves).map((id) => ({
        id: observationId(id),
        evidence: `Closed as ${outcome}`,
      }));
      return [{ ...observation("outcome", `${outcome}: ${evidence}`, event.evidence), sequence: 1, causes }];
    }
    case IMPORTED_OBSERVATION:
      return [
        {
          ...observation(textsOf(event.observation_type)[0] ?? "change", undefined, event.body),
          sequence: Number.isSafeInteger(event.claude_mem_id) ? Number(event.claude_mem_id) : 0,
          concepts: textsOf(event.concepts),
          filesRead: textsOf(event.files_read),
          filesModified: textsOf(event.files_modified),
          isGuessed: undefined,
        },
      ];
    case "decision":
      return [];
    default:
      return base.playbookId === undefined
        ? []
        : [observation(event.type, undefined, event.description, event.body)];
  }
}
