import type { Selection } from "@backtrail/store";
import { readNotes } from "../core/notes.js";
import type { RefreshResult } from "../core/refresh-schemas.js";
import type { View } from "../core/workspace.js";
import type { SearchResult } from "./schemas.js";

type Coverage = SearchResult["coverage"];

const STALE: Readonly<Partial<Record<RefreshResult["status"], string>>> = {
  busy: "Another process is indexing, so this answers from what is indexed so far.",
  diskFull: "The disk is full, so this answers from the index as it stands; newer history is missing.",
  readOnly:
    "The data folder is read-only here, so this answers from the index as it stands; newer history is missing.",
};

const SCANNED =
  "The data folder is read-only here and has no usable index, so all history was read anew. Run `backtrail index` where it can write to make this quick.";

/** Everything that was left out or cut, by reason. */
export function skippedOf({ snapshot }: View): Record<string, number> {
  const { leftOut, withoutAdapter = {} } = readNotes(snapshot) ?? {};
  const unread = Object.entries(withoutAdapter).map(([provider, count]) => [`no-adapter:${provider}`, count]);
  return { ...snapshot.skipped(), ...leftOut, ...Object.fromEntries(unread) };
}

export function coverageOf(
  view: View,
  status: RefreshResult["status"] | null,
  selection: Selection,
  own: Pick<Coverage, "hiddenByFilters" | "estimated" | "vectors" | "notices">,
): Coverage {
  const notes = readNotes(view.snapshot);
  const unfinished = notes
    ? "The first index has not finished, so older history is missing."
    : "Nothing is indexed yet. Run `backtrail index`, or call refresh().";
  const stale = (status && STALE[status]) ?? (notes?.complete ? undefined : unfinished);
  const { "cut-text": cut = 0, ...skipped } = skippedOf(view);
  const damaged = [...view.parts.damaged].map(
    (file) =>
      `Part of the archive file ${file} is damaged or missing. \`backtrail index rebuild\` reads all that is left.`,
  );
  return {
    sessions: selection.sessions,
    bytes: selection.bytes,
    skipped,
    cut,
    stale: stale !== undefined,
    ...own,
    notices: [
      ...(stale ? [stale] : []),
      ...(status === "scanned" ? [SCANNED] : []),
      ...damaged,
      ...Object.keys(notes?.withoutAdapter ?? {}).map(
        (provider) =>
          `The sessions of ${JSON.stringify(provider)} are kept, but not searched: their adapter is not loaded. Name it under "adapters" in config.json.`,
      ),
      ...own.notices,
    ],
  };
}
