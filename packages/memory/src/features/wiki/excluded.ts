import { Exclusions } from "@backtrail/archive";
import { parseRef } from "@backtrail/schema";
import { parseFileRef, refsIn, removeHistory, type Wiki } from "@backtrail/wiki";
import { readNotes } from "../../core/notes.js";
import type { Workspace } from "../../core/workspace.js";
import { catchUpIfFree } from "./forget.js";
import { finishWikiWrite, storedWiki } from "./open.js";

/**
 * The stored wiki as it would be had the excluded sessions, events and notes been forgotten. The pages on disk stay as
 * they are, since an exclusion can be lifted.
 */
export function withoutExcluded(workspace: Workspace): Wiki {
  finishWikiWrite(workspace);
  catchUpIfFree(workspace);
  const wiki = storedWiki(workspace.settings);
  const { paths, isExcluded } = workspace.settings;
  if (!isExcluded) return wiki;
  return workspace.read(({ snapshot }) => {
    const sessionIds = readNotes(snapshot)?.excluded ?? [
      ...new Exclusions(paths.archive, isExcluded).sessions().keys(),
    ];
    const includes = (text: string) => {
      const ref = parseRef(text);
      if (ref?.type === "event") return snapshot.turns.partOfEvent(ref.eventId) === undefined;
      return isExcluded({ cwd: parseFileRef(text)?.path });
    };
    if (sessionIds.length === 0 && !wiki.pages().some(({ markdown }) => refsIn(markdown).some(includes)))
      return wiki;
    const copy = wiki.copy();
    removeHistory(copy, { sessionIds, includes }, { wholePages: true });
    return copy;
  });
}
