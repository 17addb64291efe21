import { details, localDay, oneLine } from "../../../core/text/format.js";
import type { Emphasis } from "../../../core/text/passage.js";
import type { GraphEdge, Observation } from "../schemas.js";

/** A ref without its anchor, which `context` opens as well. */
export function shortRef(ref: string): string {
  return oneLine(ref.replace(/#.*/, ""), 300);
}

export function shortList(items: readonly string[], most = 4): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return (
    items
      .slice(0, most)
      .map((item) => oneLine(item, 100))
      .join(", ") + more
  );
}

/** One line: id, day, type and title, and what replaced it. */
export function observationLine(observation: Observation, style: Emphasis): string {
  const { id, timestamp, type, title, sha, abandoned, supersededBy: later } = observation;
  return details(
    `${style.accent(`#${id}`)} ${localDay(timestamp)} ${oneLine(type, 40)}${sha && ` ${oneLine(sha, 40).slice(0, 7)}`}: ${oneLine(title, 160)}`,
    abandoned && style.warning("rewound"),
    later && style.warning(`superseded by #${later.id}`),
  );
}

export function sessionName(sessionId: string, title: string): string {
  return title
    ? `"${oneLine(title, 60)}"`
    : `session ${oneLine(sessionId, 100).replace(/^([\da-f]{8})-[\da-f-]{27}$/, "$1")}`;
}

/** Where an observation is: its session's name, and its ref. */
export function placeLine({ sessionId, sessionTitle, ref }: Observation): string {
  return details(sessionId && sessionName(sessionId, sessionTitle), shortRef(ref));
}

export function evidenceLine({ confidence, evidence }: GraphEdge): string {
  return `${oneLine(evidence.text, 240)} (confidence ${confidence})`;
}
