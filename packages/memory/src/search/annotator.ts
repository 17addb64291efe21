import { type HistoryPlace, parseRef } from "@backtrail/schema";
import type { Core } from "../core/core.js";
import type { SearchOptions } from "./options.js";
import type { Hit, SearchResult } from "./schemas.js";

/** A hit's address, and the turn or event that it lies in. */
interface PlacedHit {
  ref: string;
  place: HistoryPlace;
}

type Marks = Pick<Hit, "outcome" | "supersededBy"> | null;

/** Tells what became of hits, in their order. */
export type Annotator = (
  core: Core,
  hits: readonly PlacedHit[],
  options: SearchOptions,
) => Marks[] | Promise<Marks[]>;

/** Sets each annotator's marks on the hits of history. */
export async function annotate(
  core: Core,
  annotators: readonly Annotator[],
  found: SearchResult,
  options: SearchOptions,
): Promise<SearchResult> {
  const placed = found.results
    .flatMap(({ hits }) => hits)
    .flatMap((hit) => {
      const place = placeAt(hit.ref);
      return place ? { hit, ref: hit.ref, place } : [];
    });
  for (const annotator of annotators) {
    const marks = await annotator(core, placed, options);
    for (const [at, { hit }] of placed.entries()) Object.assign(hit, marks[at]);
  }
  return found;
}

function placeAt(address: string): HistoryPlace | null {
  const ref = parseRef(address);
  if (ref?.type === "event") return { eventId: ref.eventId };
  const { agentId = null, turn = null } = ref?.location ?? {};
  return ref && turn !== null ? { sessionId: ref.sessionId, agentId, turn } : null;
}
