import { contentId } from "../ids.js";
import { isRecord } from "../record.js";
import type { BacktrailEvent } from "./envelope.js";
import { isLogHeader } from "./header.js";
import { searchedText } from "./text.js";
import { toTimestamp } from "./timestamp.js";

type Row = Record<string, unknown>;

/** JSON can be parsed at any depth, but not written, which deriving an id needs. */
const MAX_DEPTH = 1000;

/**
 * Reads a parsed log line of any origin as an event that satisfies {@link eventSchema}.
 *
 * It accepts `id`, `ts`, `session` and `sessionId` for the envelope's names, epoch times, and `""` or
 * `"unknown"` for an absent value. A missing id is derived from the content, so a line that is read twice
 * is one event. An envelope field that cannot be understood is left out; all other fields are kept.
 *
 * @returns Null for a log header, for a value with no id, type or text, and for one with no id that nests over
 * 1,000 levels.
 */
export function normalizeEvent(value: unknown): BacktrailEvent | null {
  if (!isRecord(value) || isLogHeader(value)) return null;
  const id = name(value.event_id) ?? name(value.id);
  const type = typeOf(value);
  if (id === undefined && type === undefined && searchedText(value) === "") return null;
  if (id === undefined && isDeeper(value, MAX_DEPTH)) return null;

  // Every pass over the logs comes here for each line, and merging the two objects by spreading is several times slower.
  const event: Row = { ...value };
  const envelope: Row = envelopeOf(value);
  for (const field in envelope) {
    if (envelope[field] !== undefined) event[field] = envelope[field];
    else if (field in event) delete event[field];
  }
  event.event_id = id ?? `evt-${contentId(JSON.stringify(value))}`;
  event.type = type ?? "unknown";
  return event as BacktrailEvent;
}

function envelopeOf(row: Row): Partial<BacktrailEvent> {
  const { format_version: version, salience, related_ids: related } = row;
  const project = name(row.project);
  // Claude Code's prompt history gives the directory as the project.
  const directory = project !== undefined && /^(?:[A-Za-z]:)?[\\/]/.test(project) ? project : undefined;
  return {
    format_version: Number.isSafeInteger(version) && Number(version) > 0 ? Number(version) : undefined,
    timestamp: toTimestamp(row.timestamp) ?? toTimestamp(row.ts),
    summary: text(row.summary),
    session_id: name(row.session_id) ?? name(row.session) ?? name(row.sessionId),
    provider: name(row.provider),
    project: directory ? directory.split(/[\\/]/).findLast(Boolean) : project,
    project_id: name(row.project_id),
    cwd: name(row.cwd) ?? directory,
    transcript_path: name(row.transcript_path),
    deeplink: name(row.deeplink),
    salience: Number.isFinite(salience) ? Math.min(1, Math.max(0, Number(salience))) : undefined,
    parent_event_id: name(row.parent_event_id),
    related_ids: related == null ? undefined : [related].flat().flatMap((id) => name(id) ?? []),
  };
}

/** Some other tools' logs shorten the type, or give none, so that only the fields tell it. */
function typeOf(row: Row): string | undefined {
  const type = name(row.type);
  if (type === "fetch" || type === "search") return `research_${type}`;
  if (type !== undefined) return type;
  if (name(row.milestone)) return `milestone_${row.milestone}`;
  if (name(row.symptom) || name(row.hypothesis)) return "investigation";
  return name(row.display) && "prompt";
}

function text(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" && value !== "" ? value : undefined;
}

function name(value: unknown): string | undefined {
  return value === "unknown" ? undefined : text(value);
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((field) => isDeeper(field, levels - 1));
}
