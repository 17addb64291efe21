import type { WikiPage } from "@backtrail/wiki/results";
import type { EventContext } from "../../read/context/schemas.js";

/** A program that opens each hit of a search knows only sessions, turns and events, so a page opens as an event. */
export function pageAsEvent({ marker, ref, title, page, line, markdown, refs }: WikiPage): EventContext {
  return { marker, event: { event_id: ref, type: "wiki_page", summary: title, page, line, markdown, refs } };
}
