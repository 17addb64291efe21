import { isPage } from "@backtrail/activity";
import { distinctBy, headline } from "@backtrail/ranking";
import { formatRef, parseCommitSummary } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import type { TimelineEvent } from "../../read/events/schemas.js";
import type { FocusItem } from "./schemas.js";

const ITEM_CHARACTERS = 300;
/** Shorter prompts are mostly "go on" and the like. */
const TELLING_CHARACTERS = 13;
const HOUSEKEEPING =
  /^\/(?:add-dir|branch|compact|effort|export|fork|mcp|model|plugin|rename|resume)(?:\s|$)/;

/** Whether a prompt says anything of the work. */
export function isTelling(prompt: string | null | undefined): boolean {
  return !!prompt && prompt.length >= TELLING_CHARACTERS && !HOUSEKEEPING.test(prompt);
}

/** The first of these that is text. Logs are anybody's, so no field can be trusted to be. */
export function firstText(...values: unknown[]): string {
  return values.find((value): value is string => typeof value === "string" && value.trim() !== "") ?? "";
}

export function itemOf(
  event: TimelineEvent,
  text = firstText(event.summary, event.description, event.type),
): FocusItem {
  const commit = event.type === "git_commit" && parseCommitSummary(text);
  const plain = (commit && `${commit.hash} ${commit.subject}`.trim()) || text;
  return { text: headline(plain, ITEM_CHARACTERS), timestamp: event.timestamp ?? null, ref: event.ref };
}

export function distinct(items: readonly FocusItem[]): FocusItem[] {
  return distinctBy(items, ({ text }) => text);
}

/** The searches, and the fetches of something to read. */
export function researchIn(events: readonly TimelineEvent[]): FocusItem[] {
  return distinct(
    events.filter(({ url }) => typeof url !== "string" || isPage(url)).map((event) => itemOf(event)),
  );
}

/** A short ref of a turn, for typing. */
export function turnRef({ snapshot }: View, sessionId: string, turn: number): string {
  const location = { agentId: null, turn, field: null, callId: null };
  return formatRef({
    type: "session",
    sessionId: snapshot.sessions.shortId(sessionId),
    location,
    anchor: null,
  });
}
