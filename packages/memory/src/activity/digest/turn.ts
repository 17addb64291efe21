import { actionsOf } from "@backtrail/adapters";
import { classifyIntent } from "@backtrail/ranking";
import { formatRef, type Part } from "@backtrail/schema";
import type { PartRecord } from "@backtrail/store";
import type { Deeds, StampedTurn, TurnDeeds } from "@backtrail/store/internal";
import { anchorOf, locationOf } from "../../parts/address.js";
import type { PartReader } from "../../parts/reader.js";
import { cut, searchableText } from "../../parts/text.js";
import { digestCommand } from "./commands.js";
import { editedLines } from "./edits.js";
import { statedErrors } from "./failures.js";
import { absolutePath } from "./paths.js";

const PROMPT_LENGTH = 600;
const REPLY_LENGTH = 1500;

/** The thread that a turn belongs to. */
export interface Thread {
  sessionId: string;
  cwd: string;
  /** A file's name within the project. */
  nameOf(path: string): string;
  parts: PartReader;
}

interface ReadPart {
  record: PartRecord;
  part: Part;
}

/** Sums up one turn from its parts. Those that cannot be read are left out. */
export function digestTurn(thread: Thread, turn: StampedTurn, records: readonly PartRecord[]): TurnDeeds {
  const read = records.flatMap((record) => {
    const part = record.spilledCallId === null ? thread.parts.read(record) : null;
    return part ? { record, part } : [];
  });
  const said = (type: Part["type"]) =>
    read.filter(
      ({ part }) => part.type === type && !(part.type === "reply" && part.isError) && part.text.trim(),
    );
  const prompts = said("prompt");
  const prompt = prompts.map(({ part }) => searchableText(part)).join("\n");
  const reply = said("reply").at(-1);
  const times = records.flatMap((record) => record.timestamp ?? []);
  const agentId = turn.agent || null;
  const first = prompts[0]?.record ?? records[0];
  const location = { agentId, turn: turn.number, field: null, callId: null };
  const anchor = first ? anchorOf(first) : null;
  return {
    ref: formatRef({ type: "session", sessionId: thread.sessionId, location, anchor }),
    agentId,
    turn: turn.number,
    time: first?.timestamp ?? times[0] ?? null,
    endTime: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : null,
    abandoned: turn.abandoned === 1,
    branch: turn.branch,
    intent: (prompt && classifyIntent(prompt)) || null,
    prompt: cut(prompt.trim(), PROMPT_LENGTH),
    errors: statedErrors(prompt),
    reply: reply ? cut(searchableText(reply.part)?.trim() ?? "", REPLY_LENGTH) : "",
    replyRef: reply ? refOf(thread, reply) : null,
    ...stepsOf(thread, read, records),
  };
}

function refOf({ sessionId }: Thread, { record, part }: ReadPart): string {
  return formatRef({
    type: "session",
    sessionId,
    location: locationOf(record, part),
    anchor: anchorOf(record),
  });
}

function stepsOf(
  thread: Thread,
  read: readonly ReadPart[],
  records: readonly PartRecord[],
): Omit<Deeds, "ref" | "time"> {
  const steps: Omit<Deeds, "ref" | "time"> = { reads: [], changes: [], commands: [], commits: [] };
  const results = new Map(
    read.flatMap(({ part }) => (part.type === "toolResult" ? [[part.callId, part]] : [])),
  );
  const seen = new Set<string>();
  for (const [step, { record, part }] of read.entries()) {
    if (part.type !== "toolCall") continue;
    const result = results.get(part.callId);
    const actions = actionsOf(part, result);
    if (actions.length === 0) continue;
    const at = { step, time: record.timestamp, ref: refOf(thread, { record, part }) };
    const output = () => {
      const spilled = result?.spilledTo && records.find((each) => each.spilledCallId === part.callId);
      const whole = (spilled && thread.parts.read(spilled)) || result;
      return (whole && searchableText(whole)) ?? "";
    };
    for (const action of actions) {
      if (action.type === "fileChange") {
        steps.changes.push({
          ...at,
          path: thread.nameOf(action.path),
          ...editedLines(part.input, action.path),
        });
      } else if (action.type === "fileRead") {
        const path = thread.nameOf(action.path);
        if (!seen.has(path)) steps.reads.push({ ...at, path });
        seen.add(path);
      } else if (action.type === "commit") {
        steps.commits.push({
          ...at,
          sha: action.sha,
          subject: cut(action.subject, 200),
          branch: action.branch,
        });
      } else if (action.type === "command") {
        const { workdir } = part.input;
        const directory = typeof workdir === "string" ? absolutePath(workdir, thread.cwd) : thread.cwd;
        const outcome = { exitCode: action.exitCode, isError: result?.isError ?? false, output };
        steps.commands.push({ ...at, ...digestCommand(action.command, directory, outcome) });
      }
    }
  }
  return steps;
}
