import { createHash } from "node:crypto";
import { BacktrailError, parseRef } from "@backtrail/schema";
import { type CitedPlace, failureOf, type PassageRecord, type Snapshot, tryLock } from "@backtrail/store";
import { type Page, pageTitle, passagesOf, type Wiki } from "@backtrail/wiki";
import type { Depth, Workspace } from "../../core/workspace.js";
import { withoutExcluded } from "./excluded.js";
import { unindexedStamp } from "./location.js";
import { maskFor, writeWiki } from "./open.js";

/** Indexes the passages of new and changed pages, and drops those of deleted ones. The caller holds the writer's lock. */
export function indexPages(workspace: Workspace, depth: Depth): void {
  // The stamp is taken before the pages are read, so that one which is saved meanwhile is indexed next time.
  const stamp = unindexedStamp(workspace);
  const index = workspace.index();
  if (stamp === undefined || !index) return;
  const mask = maskFor(workspace.settings);
  let pages: Page[] = [];
  let failure = "";
  try {
    if (stamp)
      pages = withoutExcluded(workspace)
        .pages()
        .filter(({ page }) => mask(page) === page);
  } catch (error) {
    const code = error instanceof BacktrailError ? error.code : "wiki_damaged";
    failure = JSON.stringify({ code, message: mask((error as Error).message) });
  }
  const hashes = new Map(pages.map(({ page, markdown }) => [page, pageHash(markdown)]));
  const { outdated, added } = index.read((snapshot) => {
    const indexed = new Map<string, string>(JSON.parse(snapshot.note<string>("wikiPages") ?? "[]"));
    const isChanged = (page: string) => indexed.get(page) !== hashes.get(page);
    return {
      outdated: [...indexed.keys()].filter(isChanged),
      added: pages.flatMap((each) => (isChanged(each.page) ? recordsOf(snapshot, each, mask) : [])),
    };
  });
  const writer = index.writer();
  try {
    for (const page of outdated) writer.removePassages(page);
    for (const passage of added) writer.addPassage(passage);
    // After a failure, every refresh tries again.
    writer.setNote("wikiStamp", failure ? "failed" : stamp);
    writer.setNote("wikiPages", JSON.stringify([...hashes]));
    writer.setNote("wikiFailure", failure);
    if (outdated.length + added.length > 0) writer.setNote("wikiIndexedAt", Date.now());
    // Only a merge of the whole index erases the words of removed passages, and no search should wait for one.
    if (outdated.length > 0 && depth === "quick") writer.setNote("hasRemoved", 1);
    if (outdated.length > 0 && depth !== "quick") writer.compact();
    else writer.tidy();
  } finally {
    writer.rollback();
  }
}

/** Writes the wiki, and makes its pages searchable at once. If the index is busy or fails, the next refresh does that. */
export async function writeAndIndex<Result>(
  workspace: Workspace,
  work: (wiki: Wiki) => Result | Promise<Result>,
): Promise<Result> {
  const result = await writeWiki(workspace, work);
  const release = workspace.isInMemory ? null : tryLock(workspace.settings.paths.lock);
  if (typeof release !== "function") return result;
  try {
    indexPages(workspace, "quick");
  } catch (error) {
    if (failureOf(error) === null) throw error;
  } finally {
    release();
  }
  return result;
}

function pageHash(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}

/** People edit pages, so these may hold secrets. */
function recordsOf(snapshot: Snapshot, page: Page, mask: (text: string) => string): PassageRecord[] {
  const title = mask(pageTitle(page));
  return passagesOf(page).map(({ line, headings, text, date, refs }) => ({
    page: page.page,
    title,
    line,
    headings: mask(headings),
    text: mask(text),
    time: date === null ? null : Date.parse(`${date}T12:00:00Z`),
    cites: refs.flatMap((ref) => citedPlaceOf(snapshot, mask(ref)) ?? []),
  }));
}

function citedPlaceOf({ sessions }: Snapshot, text: string): CitedPlace | null {
  const ref = parseRef(text);
  if (ref?.type !== "session") return ref && { eventId: ref.eventId };
  // A person may have pasted a short ref.
  const [only, other] = ref.anchor === null ? sessions.find(ref.sessionId) : [];
  const sessionId = only && !other ? only.sessionId : ref.sessionId;
  return { sessionId, agentId: ref.location?.agentId ?? null, turn: ref.location?.turn ?? null };
}
