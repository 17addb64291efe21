import { scriptOf, signatureOf } from "@backtrail/activity";
import { faultsShownBy } from "@backtrail/activity/digests";
import {
  admit,
  afterCompaction,
  collisionHints,
  type Guard,
  type Hint,
  type LiveEdit,
  NOTHING_TOLD,
  ruleHints,
  taskAfter,
} from "@backtrail/activity/hints";
import { groupBy } from "@backtrail/ranking";
import { opensTurn, type Part, RECALL_START } from "@backtrail/schema";
import { usageError } from "@backtrail/schema/options";
import type { SessionRecord } from "@backtrail/store";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import { oneLine } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { withActivity } from "../../read/digests/open.js";
import { promptHints } from "./live.js";
import type { RecallOptions } from "./options.js";
import { Past } from "./past.js";
import type { RecallResult } from "./schemas.js";
import { type Transcript, transcriptOf } from "./transcript.js";

const NEXT_STEPS = 3;
const LINE_LENGTH = 200;

interface Stage {
  workspace: Workspace;
  past: Past;
  /** The changes of the sessions that ran beside one. */
  editsBeside(session: SessionRecord): LiveEdit[];
  period: { since: number; before: number };
  result: RecallResult;
}

export async function recall(core: Core, options: RecallOptions): Promise<RecallResult> {
  if (!options.replay)
    throw usageError(
      (named) => `Hints are given by the hooks. To see those of your history, give ${named("replay")}.`,
    );
  const { projects, since = -Infinity, before = Infinity } = checkFilters(core.workspace.settings, options);
  const counts = { sessions: 0, prompts: 0, toolCalls: 0, failures: 0, fixedBefore: 0, fixedBeforeHinted: 0 };
  const totals = { ...counts, hints: { failures: 0, rules: 0, prompts: 0, collisions: 0 } };
  const result: RecallResult = { marker: RECALL_START, hints: [], totals };

  await withActivity(core, options, async ({ store, workspace }) => {
    const all = workspace.read(({ snapshot }) =>
      snapshot.sessions.list({ projects, automated: false, limit: Infinity }),
    );
    let done = 0;
    for (const [projectId, sessions] of groupBy(all, (session) => session.projectId)) {
      const past = new Past(workspace, (read) => read(store), [projectId]);
      const stage = {
        workspace,
        past,
        editsBeside: editsAmong(workspace, sessions),
        period: { since, before },
        result,
      };
      for (const session of sessions) {
        options.signal?.throwIfAborted();
        if ((session.lastAt ?? 0) >= since && (session.startedAt ?? 0) < before) await play(session, stage);
        options.onProgress?.({ phase: "replaying", done: ++done, total: all.length });
      }
    }
  });
  result.hints.sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  return result;
}

async function play(session: SessionRecord, { workspace, past, editsBeside, period, result }: Stage) {
  const { sessionId, project } = session;
  const { totals } = result;
  const { parts, moments } = workspace.read((view) => transcriptOf(view, session));
  const edits = editsBeside(session);
  /** The errors that an earlier session had fixed. */
  const recurring = new Set<string>();
  let [told, viewFrom] = [NOTHING_TOLD, 0];
  let guarded: { stamp: string; guards: Guard[] } | undefined;
  totals.sessions++;
  for (const moment of moments) {
    const { time, position } = moment;
    const isCounted = time >= period.since && time < period.before;
    let candidates: Hint[];
    let isFixedBefore = false;
    if (moment.type === "compaction") {
      [told, viewFrom] = [afterCompaction(time), position];
      continue;
    } else if (moment.type === "prompt") {
      totals.prompts += Number(isCounted);
      candidates = await promptHints(past, moment.text, time);
    } else if (moment.type === "call") {
      totals.toolCalls += Number(isCounted);
      const stamp = past.stampAt(time);
      if (guarded?.stamp !== stamp) guarded = { stamp, guards: await past.guards(time) };
      candidates = [
        ...collisionHints(moment.intent, edits, { sessionId, time }),
        ...ruleHints(moment.intent, guarded.guards),
      ];
    } else {
      totals.failures += Number(isCounted);
      const faults = faultsShownBy(moment.ended);
      const fixes = past.fixes(faults, time);
      candidates = await past.fixed("failures", faults, time, fixes);
      const signature = signatureOf(faults.errors?.[0] ?? "");
      isFixedBefore = !recurring.has(signature) && fixes.some(({ last }) => last.sessionId !== sessionId);
      if (isFixedBefore) recurring.add(signature);
    }
    const inView = () =>
      parts
        .slice(viewFrom, position + 1)
        .map(({ text }) => text)
        .join("\n");
    const { hint, told: now } = admit(candidates, { sessionId, told, inView });
    told = now;
    if (!isCounted) continue;
    totals.fixedBefore += Number(isFixedBefore);
    totals.fixedBeforeHinted += Number(isFixedBefore && hint !== undefined);
    if (!hint) continue;
    totals.hints[hint.kind]++;
    const { kind, text, ref } = hint;
    const timestamp = new Date(time).toISOString();
    const at = { text: oneLine(momentText(moment), 2 * LINE_LENGTH), ref: moment.ref };
    result.hints.push({
      kind,
      text,
      ref,
      project,
      sessionId,
      timestamp,
      moment: at,
      next: nextAfter(parts, position),
    });
  }
}

/** Gives the changes of the other sessions that were live during one. A session counts as live until its last record. */
function editsAmong(workspace: Workspace, sessions: readonly SessionRecord[]): Stage["editsBeside"] {
  const known = new Map<SessionRecord, LiveEdit[]>();
  const editsOf = (session: SessionRecord): LiveEdit[] => {
    const { sessionId, provider, lastAt } = session;
    const { parts, moments } = workspace.read((view) => transcriptOf(view, session));
    let [doing, read] = ["", 0];
    return moments.flatMap((moment) => {
      for (const part of parts.slice(read, moment.position))
        if (opensTurn(part)) doing = taskAfter(doing, part);
      read = moment.position;
      if (moment.type !== "call" || !moment.hasWorked) return [];
      const { time, ref } = moment;
      return moment.intent.files.map(({ path }) => ({
        sessionId,
        provider,
        path,
        time,
        doing,
        ref,
        endedAt: lastAt ?? 0,
      }));
    });
  };
  return (session) =>
    sessions
      .filter(
        (other) =>
          other !== session &&
          (other.startedAt ?? 0) < (session.lastAt ?? 0) &&
          (other.lastAt ?? 0) > (session.startedAt ?? 0),
      )
      .flatMap((other) => known.get(other) ?? known.set(other, editsOf(other)).get(other) ?? []);
}

function momentText(moment: Transcript["moments"][number]): string {
  if (moment.type === "prompt") return moment.text;
  if (moment.type === "failure")
    return `${oneLine(moment.ended.command, 80)} → ${faultsShownBy(moment.ended).errors?.[0]}`;
  if (moment.type === "compaction") return "";
  const { files, calls } = moment.intent;
  return [
    ...(files.length > 0 ? [`change ${files.map(({ name }) => name).join(", ")}`] : []),
    ...calls.map((call) => `run ${call}`),
  ].join("; ");
}

function nextAfter(parts: readonly Part[], position: number): string[] {
  const lines: string[] = [];
  for (const part of parts.slice(position + 1)) {
    if (part.type === "reply") lines.push(`Said: ${part.text}`);
    else if (part.type === "prompt") lines.push(`User: ${part.text}`);
    else if (part.type === "toolCall") lines.push(`${part.name}: ${scriptOf(part) || part.text}`);
    if (lines.length === NEXT_STEPS) break;
  }
  return lines.map((line) => oneLine(line, LINE_LENGTH));
}
