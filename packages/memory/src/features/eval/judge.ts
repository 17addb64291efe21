import { parseQuery, tokenize } from "@backtrail/ranking";
import { formatLocation, parseRef } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../../read/sessions/resolve.js";
import type { Hit } from "../../search/schemas.js";
import type { LabelledQuery } from "./labels.js";

/** Ids in the order found, and the grade of each that is relevant. */
export interface Judged {
  ranked: string[];
  grades: Map<string, number>;
}

type FoundHit = Hit & { sessionId: string | null };

/** Compares a query's hits with its labels. Hits under one label count once, at the first one's place. */
export function judge(
  view: View,
  query: LabelledQuery,
  hits: readonly FoundHit[],
  warnings: Set<string>,
): { byHit: Judged; bySession: Judged } {
  const resolve = ({ ref, grade }: { ref: string; grade: number }) => {
    const parsed = parseRef(ref);
    const warn = () => warnings.add(`Query ${query.id} names ${ref}, which is not indexed.`);
    if (parsed?.type === "event") {
      if (view.snapshot.turns.partOfEvent(parsed.eventId) === undefined) warn();
      return { sessionId: null, path: `${ref.slice("backtrail://".length)}/`, grade };
    }
    const target = findTarget(view, ref);
    if (!target) warn();
    const sessionId = target?.session.sessionId ?? ref;
    return {
      sessionId,
      path: `${sessionId}/${target?.location ? `${formatLocation(target.location)}/` : ""}`,
      grade,
    };
  };
  const places = query.places.map(resolve);
  const sessions = new Map<string, number>();
  for (const { sessionId, grade } of query.sessions.length > 0 ? query.sessions.map(resolve) : places) {
    if (sessionId !== null) sessions.set(sessionId, Math.max(grade, sessions.get(sessionId) ?? 0));
  }
  const bySession = { ranked: hits.flatMap((hit) => hit.sessionId ?? []), grades: sessions };
  if (query.judged) return { byHit: byText(query.judged, sessions, hits), bySession };

  const mostSpecificFirst = places.toSorted((a, b) => b.path.length - a.path.length);
  const ranked = hits.map((hit) => {
    const path = hit.kind === "event" ? `${hit.location}/` : `${hit.sessionId}/${hit.location}/`;
    return mostSpecificFirst.find((place) => path.startsWith(place.path))?.path ?? hit.ref;
  });
  return { byHit: { ranked, grades: new Map(places.map(({ path, grade }) => [path, grade])) }, bySession };
}

/** A hit takes the grade of the best label that has half of its content words in the hit, else its session's. */
function byText(
  labels: NonNullable<LabelledQuery["judged"]>,
  sessions: ReadonlyMap<string, number>,
  hits: readonly FoundHit[],
): Judged {
  const described = labels.map(({ summary, grade }) => ({
    grade,
    words: [
      ...new Set(
        parseQuery(summary.replace(/["*-]/g, " ")).clauses.flatMap((clause) =>
          clause.tokens.flatMap((token) => token.terms),
        ),
      ),
    ],
  }));
  const unfound = new Set(described);
  const grades = new Map<string, number>();
  const ranked = hits.map((hit, index) => {
    const held = new Set(tokenize(hit.snippet).flatMap((token) => token.terms));
    const [best] = described
      .map((label) => ({
        label,
        share: label.words.filter((word) => held.has(word)).length / label.words.length,
      }))
      .filter(({ share }) => share >= 0.5)
      .sort((a, b) => b.share - a.share || b.label.grade - a.label.grade);
    if (best) unfound.delete(best.label);
    grades.set(`hit ${index}`, best?.label.grade ?? sessions.get(hit.sessionId ?? "") ?? 0);
    return `hit ${index}`;
  });
  for (const label of unfound) grades.set(`label ${described.indexOf(label)}`, label.grade);
  return { ranked, grades };
}
