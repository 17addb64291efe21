import {
  BacktrailError,
  type CreatedEvent,
  createEvent,
  normalizeEvent,
  RECALL_START,
} from "@backtrail/schema";
import { appendEvents, projectOf, readJsonLines } from "@backtrail/schema/log";
import type { Core } from "../../core/core.js";
import { directoryOf } from "../../core/options/places.js";
import type { Settings } from "../../core/settings.js";
import { callersOf } from "../../core/settings.js";
import { checkWritable } from "../../core/writable.js";
import { isRulingType } from "../../read/events/knowledge.js";
import type { LogOptions } from "./options.js";
import type { LogResult } from "./schemas.js";
import { findRuling, strikeOf } from "./strike.js";

export async function log(core: Core, options: LogOptions): Promise<LogResult> {
  const result = await appendAll(core, options);
  const { rules, prompts } = core.workspace.settings.config.recall;
  // A hook never refreshes, and must not go on offering what was just struck or replaced.
  if ((rules || prompts) && result.events.some(({ type }) => type === "strike" || isRulingType(type)))
    await core.write("quick");
  return result;
}

async function appendAll(core: Core, options: LogOptions): Promise<LogResult> {
  const { workspace } = core;
  checkWritable(workspace);
  const { env, config } = workspace.settings;
  const complete = completer(workspace.settings, options);
  const result: LogResult = { marker: RECALL_START, events: [], excluded: 0, rejected: [] };
  const append = async (events: readonly CreatedEvent[]) => {
    const stored = await appendEvents(events, { env, config });
    for (const event of stored) result.events.push(event);
    result.excluded += events.length - stored.length;
  };

  const { lines, summary, strike, replaces } = options;
  const named = strike ?? replaces;
  if (named !== undefined && (strike !== undefined || summary !== undefined)) {
    const ruling = await findRuling(core, named);
    const { type, event_id, project, project_id } = ruling;
    const fields = strike === undefined ? { type, replaces: event_id } : strikeOf(ruling, summary);
    await append([complete({ ...fields, project, project_id })]);
    return result;
  }
  for await (const batch of readJsonLines(typeof lines === "string" ? [lines] : (lines ?? []))) {
    await append(
      batch.flatMap(({ number, value }) => {
        try {
          return complete(value);
        } catch (error) {
          if (!(error instanceof BacktrailError)) throw error;
          result.rejected.push({ line: number, reason: error.message });
          return [];
        }
      }),
    );
  }
  if (result.events.length + result.excluded + result.rejected.length === 0) {
    if (summary === undefined) {
      throw new BacktrailError(
        "invalid_argument",
        (named) => `${named("summary")} must be given, or else events as JSON lines.`,
      );
    }
    await append([complete({})]);
  }
  return result;
}

/** Makes the function that turns a parsed line into an event, with the options as its defaults. */
function completer(settings: Settings, options: LogOptions): (value: unknown) => CreatedEvent {
  const { env } = settings;
  const { type, summary, rationale, project, cwd, session, playbookId } = options;
  const directory = directoryOf(settings, cwd ?? ".");
  const here = projectOf(directory);
  const [client] = callersOf(settings);
  const caller = session
    ? { session_id: session }
    : { session_id: client?.sessionId, provider: client?.provider };

  return (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw new BacktrailError(
        "invalid_event",
        "It is no JSON object. Write each event on a line of its own.",
      );
    }
    const given = normalizeEvent(value);
    if (!given && !summary) throw new BacktrailError("invalid_event", 'It has no "type" and no "summary".');
    const name = given?.project ?? project;
    const isHere = name === undefined || name === here.project;
    const defaults = {
      summary,
      rationale,
      ...(!given?.session_id && caller),
      ...(!given?.cwd && (isHere || cwd) && { cwd: directory }),
      ...(!given?.cwd && isHere ? { project: here.project, project_id: here.projectId } : { project: name }),
      playbook_id: playbookId ?? (env.BACKTRAIL_PLAYBOOK_ID || undefined),
    };
    const ownType = given?.type === "unknown" ? undefined : given?.type;
    const stated = Object.entries(value).filter(([, field]) => field !== "" && field !== null);
    return createEvent({
      ...defaults,
      ...Object.fromEntries(stated),
      type: ownType ?? type ?? "custom_note",
    });
  };
}
