import type { SessionFilter } from "@backtrail/store";
import { localTime, oneLine } from "../../core/text/format.js";
import type { View } from "../../core/workspace.js";
import { readEvent } from "../../read/events/read-event.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { isTelling, itemOf, turnRef } from "./items.js";
import type { FocusItem } from "./schemas.js";

const NOTABLE = [
  "git_commit",
  "milestone_session_wrapup",
  "investigation",
  "research",
  "note",
  "custom",
  "claude_mem",
];

/** The project's latest prompts and notable events: those of the last hours, or else the latest ever. */
export function recentLines(
  view: View,
  project: string,
  filter: SessionFilter,
  caller: string | undefined,
): string[] {
  const { recentItems: most, recentHours } = view.settings.config.sessionStart;
  const events = view.snapshot.timeline
    .newest({ ...filter, types: NOTABLE }, most * 2)
    .map((entry) => readEvent(view, entry))
    .filter((event) => caller === undefined || event.session_id !== caller)
    .map((event) => {
      const item = itemOf(event);
      const label = { git_commit: "Committed ", milestone_session_wrapup: "Wrap-up: " }[event.type] ?? "";
      return {
        ...item,
        text: label + item.text,
        ref: event.type.startsWith("research") || event.type === "git_commit" ? "" : item.ref,
      };
    });
  const prompts = view.snapshot.sessions
    .list({ ...filter, automated: false, limit: most + 1 })
    .filter(({ sessionId }) => sessionId !== caller)
    .flatMap(({ id, sessionId, provider }): FocusItem[] =>
      view.snapshot.turns
        .turns(id, null)
        .filter(({ prompt, inherited, abandoned }) => !inherited && !abandoned && isTelling(prompt))
        .slice(-most)
        .map((turn) => ({
          text: `Asked ${provider}: ${turn.prompt}`,
          timestamp: isoTime(turn.startedAt),
          ref: turnRef(view, sessionId, turn.number),
        })),
    );

  const timeOf = ({ timestamp }: FocusItem) => Date.parse(timestamp ?? "") || 0;
  const items = [...events, ...prompts].sort((a, b) => timeOf(b) - timeOf(a));
  const inWindow = items.filter((item) => timeOf(item) > Date.now() - recentHours * 3_600_000);
  const shown = (inWindow.length > 0 ? inWindow : items).slice(0, most);
  if (shown.length === 0) return [];
  const heading =
    inWindow.length > 0 ? `from the last ${recentHours} hours` : `as the last ${recentHours} hours had none`;
  return [
    `Latest in ${project}, ${heading}:`,
    ...shown.map(
      ({ text, timestamp, ref }) => `- ${localTime(timestamp)} ${oneLine(text, 140)}${ref && ` (${ref})`}`,
    ),
  ];
}
