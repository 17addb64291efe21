import { plansOf, projectPaths, toolUsesOf } from "@backtrail/activity";
import { formatRef, type Part, withoutRecall } from "@backtrail/schema";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { PartRecord, SessionFilter, SessionRecord, TurnRecord } from "@backtrail/store";
import type { SourceEntry, SourceName, WikiConfig } from "@backtrail/wiki";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { Settings } from "../../core/settings.js";
import type { View } from "../../core/workspace.js";
import { titleOf } from "../../read/sessions/sessions.js";

/** A session that some tool started only to have another one named. */
const TITLE_REQUEST = /\b(?:generate|write) a (?:concise |short )?\d+(?:\s*(?:-|to)\s*\d+)?[ -]word title\b/i;
const WIKI_TOOL = /wiki[_-](?:query|read|apply|pending|show)$/;
const WIKI_COMMAND =
  /^\S*(?:npx |node )?\S*(?:backtrail|bin\.js)["']? wiki (?:query|read|apply|pending|show)\b/m;
const formats = new Map<string | undefined, Intl.DateTimeFormat>();

/** The reader's own day. */
export function dayOf({ timeZone }: Settings, time: number | null): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short" });
  formats.set(timeZone, format);
  return format.format(time !== null && time > 0 && time < 2.5e14 ? time : 0);
}

export function sessionName(settings: Settings, session: SessionRecord): SourceName {
  return {
    kind: session.provider,
    id: session.sessionId,
    date: dayOf(settings, session.startedAt ?? session.modifiedAt),
    title: titleOf(session),
    ...(session.project && { project: session.project }),
  };
}

/** The sessions that pages are written from, oldest first. */
export function sessionsInScope(
  { snapshot }: View,
  config: WikiConfig,
  filter: SessionFilter = {},
): SessionRecord[] {
  return snapshot.sessions
    .list({ ...filter, limit: Infinity })
    .filter(({ cwd, firstMessage }) => config.covers(cwd) && !TITLE_REQUEST.test(firstMessage))
    .sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || (a.sessionId < b.sessionId ? -1 : 1));
}

/** Those of the main conversation that are its own, and that were not rewound. */
export function ownTurns({ snapshot }: View, session: SessionRecord): TurnRecord[] {
  return snapshot.turns
    .turns(session.id, null)
    .filter(({ inherited, abandoned }) => !inherited && !abandoned);
}

export function refOf(
  { sessionId }: SessionRecord,
  record: PartRecord,
  part: Part | null,
  turn: number,
): string {
  const location = { ...locationOf(record, part), turn };
  return formatRef({ type: "session", sessionId, location, anchor: anchorOf(record) });
}

/** Reads the talk of a session's turns, with the files and commits of each on its last entry. */
export class TurnReader {
  readonly #view: View;
  readonly #session: SessionRecord;
  #nameOf: ((path: string) => string) | undefined;

  constructor(view: View, session: SessionRecord) {
    this.#view = view;
    this.#session = session;
  }

  entries(turn: TurnRecord): SourceEntry[] {
    const { snapshot, parts, settings } = this.#view;
    const read = snapshot.turns.parts(turn).flatMap((record) => {
      const part = record.spilledCallId === null ? parts.read(record) : null;
      return part ? { record, part } : [];
    });
    const uses = toolUsesOf(read.map(({ part }) => part));
    const actions = uses.flatMap((use) => use.actions);
    const files = [
      ...new Set(actions.flatMap((each) => (each.type === "fileChange" ? this.#name(each.path) : []))),
    ];
    const commits = actions.flatMap((each) => (each.type === "commit" && each.subject ? each.subject : []));
    // A turn that only worked with the wiki repeats it, and would make it cite itself.
    const usesWiki = uses.some(({ call: { name, text } }) => WIKI_TOOL.test(name) || WIKI_COMMAND.test(text));
    if (usesWiki && files.length === 0) return [];

    const plans = plansOf(read.map(({ part }) => part)).filter(({ status }) => status === "approved");
    const entries = read.flatMap(({ record, part }): SourceEntry[] => {
      if (!isTalk(part)) return [];
      const time = record.timestamp ?? this.#session.startedAt;
      const text = part.type === "prompt" ? withoutRecall(part.text) : part.text;
      const ref = refOf(this.#session, record, part, turn.number);
      const place = { ref, date: dayOf(settings, time), label: `turn ${turn.number}` };
      const approval = plans.some(({ plan }) => plan === part) && { isApproved: true };
      return text.trim() ? [{ ...place, role: part.type, text, time: time ?? undefined, ...approval }] : [];
    });
    const last = entries.at(-1);
    if (last && files.length > 0) last.files = files;
    if (last && commits.length > 0) last.commits = commits;
    return entries;
  }

  #name(path: string): string {
    if (!this.#nameOf) {
      const [stream] = this.#view.snapshot.sessions.streams(this.#session);
      const root = stream?.descriptor.origin?.root;
      this.#nameOf = projectPaths(
        normalizeDirectory(this.#session.cwd),
        root ? normalizeDirectory(root) : "",
      );
    }
    return this.#nameOf(path);
  }
}

export function isTalk(part: Part | null): part is Extract<Part, { type: "prompt" | "plan" | "reply" }> {
  return part?.type === "prompt" || part?.type === "plan" || (part?.type === "reply" && !part.isError);
}
