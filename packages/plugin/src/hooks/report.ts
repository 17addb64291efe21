import type { Env } from "@backtrail/schema/log";
import type { HookClient } from "./subscriptions.js";

/** The fields of a JSON object. */
export type Fields = Readonly<Record<string, unknown>>;

/** A hook's payload, in one spelling for all clients. */
export interface HookReport {
  provider: HookClient;
  /** By Claude Code's name. Empty for one of Copilot's that is of no use. */
  event: string;
  /** The root session, also inside a sub-agent. */
  sessionId: string;
  cwd: string | undefined;
  agentId: string | undefined;
  /** When it happened, in epoch milliseconds. Only Copilot says so. */
  time: number | undefined;
  /** Every field, under its name in snake_case. */
  fields: Fields;
}

const MOST_VALUES = 1e6;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function stringField(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Throws for what is no client's payload. The message never quotes it, since it may hold anything. */
export function parseReport(payload: string, env: Env): HookReport {
  if (hasTooManyValues(payload)) throw new Error("The payload has over a million values.");
  let given: Fields;
  try {
    given = fieldsOf(JSON.parse(payload.trim()));
  } catch {
    throw new Error(
      payload.trim() ? `The payload is not JSON (${payload.length} characters).` : "The payload is empty.",
    );
  }
  const fields = inSnakeCase(given);
  const ownId = stringField(fields.session_id);
  if (!ownId) throw new Error("The payload names no session.");
  const provider = clientOf(given, env);
  // Copilot gives a sub-agent's own id as the session.
  const isAgentsId = provider === "copilot" && ownId === fields.agent_id;
  const { timestamp } = fields;
  const time = new Date(typeof timestamp === "number" ? timestamp : (stringField(timestamp) ?? 0)).getTime();
  return {
    provider,
    event: stringField(fields.hook_event_name) ?? eventByShape(fields),
    sessionId: (isAgentsId && stringField(fields.parent_agent_id)) || ownId,
    cwd: stringField(fields.cwd),
    agentId: stringField(fields.agent_id),
    time: time > 0 ? time : undefined,
    fields,
  };
}

export function inSnakeCase(fields: Fields): Fields {
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [snake(name), value]));
}

/**
 * Tells which client ran the hook. The payload decides before the environment, because a client that another one
 * started has the variables of both.
 */
function clientOf(given: Fields, env: Env): HookClient {
  if ("sessionId" in given) return "copilot";
  const transcript = stringField(given.transcript_path);
  if (transcript) {
    if (/[/\\]events\.jsonl$/.test(transcript)) return "copilot";
    return /(?:^|[/\\])rollout-[^/\\]*$/.test(transcript) ? "codex" : "claude";
  }
  if ("timestamp" in given) return "copilot";
  // A Codex session that is not saved has no transcript.
  return "turn_id" in given || given.transcript_path === null || env.PLUGIN_ROOT ? "codex" : "claude";
}

/** JSON.parse cannot be interrupted, and is quick on long strings but not on millions of values. */
function hasTooManyValues(json: string): boolean {
  if (json.length <= MOST_VALUES) return false;
  let values = 0;
  let isInString = false;
  for (let at = 0; at < json.length && values <= MOST_VALUES; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "," || character === "[" || character === "{")) values++;
  }
  return values > MOST_VALUES;
}

/** Copilot's own payload format does not name the event, so the fields that are present tell which it is. */
function eventByShape(fields: Fields): string {
  if ("tool_result" in fields) return "PostToolUse";
  if ("tool_name" in fields)
    return "error" in fields ? "PostToolUseFailure" : "tool_args" in fields ? "PreToolUse" : "";
  if ("stop_reason" in fields) return "agent_name" in fields ? "SubagentStop" : "";
  if ("trigger" in fields) return "PreCompact";
  if ("prompt" in fields) return "transformed_prompt" in fields ? "" : "UserPromptSubmit";
  if ("source" in fields) return "SessionStart";
  return "reason" in fields ? "SessionEnd" : "";
}
