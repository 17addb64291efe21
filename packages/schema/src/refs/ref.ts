import { formatLocation, type Location, parseLocation } from "./location.js";
import { decodeSegment, encodeSegment, percentEncode } from "./segment.js";

/** The address of a place in a session, or of an event. */
export type Ref =
  | {
      type: "session";
      sessionId: string;
      location: Location | null;
      /** The id of the record. It wins over the turn number, which a better adapter may change. */
      anchor: string | null;
    }
  | { type: "event"; eventId: string };

const SCHEME = "backtrail://";
const HISTORY_LINK = "claude-history://session/";

/**
 * Writes a ref, which is safe to paste into a shell unquoted.
 *
 * @example
 * formatRef({ type: "event", eventId: "evt-1" }); // "backtrail://event/evt-1"
 */
export function formatRef(ref: Ref): string {
  if (ref.type === "event") return `${SCHEME}event/${encodeSegment(ref.eventId)}`;
  // A session that happens to be called "event" must not read as one.
  const session = ref.sessionId === "event" ? `${percentEncode("e")}vent` : encodeSegment(ref.sessionId);
  const location = ref.location && formatLocation(ref.location);
  return (
    SCHEME + session + (location ? `/${location}` : "") + (ref.anchor ? `#${encodeSegment(ref.anchor)}` : "")
  );
}

/** Reads a `backtrail://` ref or a `claude-history://session/` link. Null for anything else. */
export function parseRef(text: string): Ref | null {
  const trimmed = text.trim();
  if (trimmed.startsWith(HISTORY_LINK)) return parseHistoryLink(trimmed.slice(HISTORY_LINK.length));
  if (!trimmed.startsWith(SCHEME)) return null;

  const [path, fragment] = splitAt(trimmed.slice(SCHEME.length), "#");
  const [host, rest] = splitAt(path.replace(/\/$/, ""), "/");
  if (host === "event") {
    const eventId = decodeSegment(rest);
    return eventId === null ? null : { type: "event", eventId };
  }
  const sessionId = decodeSegment(host);
  const location = parseLocation(rest);
  const anchor = decodeSegment(fragment);
  if (sessionId === null || (rest && !location) || (fragment && !anchor)) return null;
  return { type: "session", sessionId, location, anchor };
}

/** Such a link names a transcript by its path, in which every client puts the session id. */
function parseHistoryLink(link: string): Ref | null {
  const [address, fragment] = splitAt(link, "#");
  const [path, query] = splitAt(address, "?");
  const folders = decodeSegment(path)?.split(/[\\/]/) ?? [];
  const name = folders.pop()?.replace(/\.jsonl(?:\.zst)?$/, "") ?? "";
  const anchor = new URLSearchParams(query).get("uuid") || decodeSegment(/^uuid-(.+)/.exec(fragment)?.[1]);

  let sessionId: string | undefined = name.replace(/^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-/, "");
  let location: Location | null = null;
  if (name === "events") {
    sessionId = folders.at(-1);
  } else if (/^agent-./.test(name) && folders.includes("subagents")) {
    // The first `subagents` under the client's folder, since sub-agents nest.
    sessionId = folders[folders.indexOf("subagents", folders.lastIndexOf(".claude") + 1) - 1];
    location = { agentId: name.slice("agent-".length), turn: null, field: null, callId: null };
  }
  return sessionId ? { type: "session", sessionId, location, anchor } : null;
}

function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}
