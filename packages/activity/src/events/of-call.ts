import type { Action, EventInput, Part } from "@backtrail/schema";
import { hash } from "@backtrail/schema";
import { actionsOf } from "../calls/actions.js";
import { stringOf } from "../calls/input.js";
import { type GitCall, gitCallsOf } from "../shell/git-calls.js";
import { categoryOf, isProbe } from "./category.js";
import { ATTEMPTED_COMMIT, commitEvents } from "./commits-of-call.js";
import { actionId } from "./id.js";
import { pullRequestEvents } from "./pull-request.js";

/** Where a tool call was made, and what is worth an event. */
export interface CallSetting {
  sessionId: string;
  provider: string;
  /** Paths below it are shortened in summaries. */
  cwd?: string;
  /** Also give an event for each shell command that does more than look. */
  commands?: boolean;
  /** Also give an `attempted_commit` for each `git commit` whose success the result does not show. */
  attempts?: boolean;
}

const NOISE =
  /(?:^|[/\\])(?:(?:node_modules|\.git)[/\\]|(?:[^/\\]+\.lockb?|package-lock\.json|pnpm-lock\.yaml|go\.sum)$)/;
const ONLY_LOOKS = /^\s*(?:(?:ls|cat|echo|pwd|cd|which|wc|head|tail)\b[^;&|\n>]*(?:$|[;&|\n]+\s*))+$/;
const PUSH_FAILED = /^(?:fatal: |error: failed to push| ! \[(?:remote )?rejected\])/m;
const PUSHED = /^To \S+\s+.* -> /m;
const FETCH_SALIENCE: Readonly<Record<string, number>> = { research: 0.7, docs: 0.5, reference: 0.5 };
const SUMMARY_CHARACTERS = 200;
const COMMAND_CHARACTERS = 4000;
const MOST_FILES = 20;

/**
 * The events of one tool call, the same for a hook and for a transcript. An id follows from the commit's hash,
 * or else from the session, the call's id and the type. Where `callId` is empty, only commits with a hash have one.
 *
 * @param result - The `toolResult` part with the same `callId`, if there is one.
 * @param actions - What `actionsOf` gives for the two, from a caller that needs it as well.
 */
export function eventsOfCall(
  call: Part,
  result: Part | undefined,
  setting: CallSetting,
  actions: Action[] = actionsOf(call, result),
): EventInput[] {
  if (call.type !== "toolCall") return [];
  const prompt = stringOf(call.input.prompt);
  const ran = actions.find((action) => action.type === "command");
  const probes = (action: Action) => ran && action.type === "fetch" && isProbe(action.url, ran.command);
  const inGit =
    result?.type === "toolResult"
      ? [...commitEvents(call, result, actions), ...pullRequestEvents(call, result)]
      : [];
  const events = [
    ...editEvent(actions, call.name, setting.cwd),
    ...actions.flatMap((action) => (probes(action) ? [] : eventsOf(action, prompt))),
    ...inGit.filter(({ type }) => type !== ATTEMPTED_COMMIT),
  ];
  if (ran) events.push(...commandEvent(ran, result, Boolean(setting.commands) && events.length === 0));
  if (setting.attempts) events.push(...inGit.filter(({ type }) => type === ATTEMPTED_COMMIT));

  const counts = new Map<string, number>();
  let search: string | undefined;
  return events.map((event) => {
    const count = counts.get(event.type) ?? 0;
    counts.set(event.type, count + 1);
    const id =
      event.event_id ?? (call.callId ? idOf(setting.sessionId, call.callId, event.type, count) : undefined);
    if (event.type === "research_search") search = id;
    return {
      ...event,
      ...(id && { event_id: id }),
      ...(event.type === "search_result" && search && { related_ids: [search] }),
      session_id: setting.sessionId,
      provider: setting.provider,
      ...(setting.cwd && { cwd: setting.cwd }),
      ...(call.callId && { tool_call_id: call.callId }),
    };
  });
}

/** Logs hold these ids, so they must never change. */
function idOf(sessionId: string, callId: string, type: string, count: number): string {
  return actionId(hash(count, `${sessionId} ${callId} ${type}`));
}

function editEvent(actions: readonly Action[], tool: string, cwd: string | undefined): EventInput[] {
  const changed = actions.flatMap((action) =>
    action.type === "fileChange" && !NOISE.test(action.path) ? action.path : [],
  );
  const files = [...new Set(changed)];
  if (files.length === 0) return [];
  const isBelow = (path: string) => cwd && path.startsWith(cwd) && /[/\\]/.test(path.charAt(cwd.length));
  const names = files
    .slice(0, MOST_FILES)
    .map((path) => (cwd && isBelow(path) ? path.slice(cwd.length + 1) : path));
  const via = actions.some((action) => action.type === "command") ? " (via bash)" : "";
  return [
    { type: "tool_file_edit", summary: `Modified: ${names.join(",")}${via}`, salience: 0.4, tool, files },
  ];
}

function eventsOf(action: Action, prompt: string | undefined): EventInput[] {
  switch (action.type) {
    case "fetch": {
      const { url } = action;
      const category = categoryOf(url);
      const salience = FETCH_SALIENCE[category] ?? 0.4;
      return [
        {
          type: "research_fetch",
          summary: `Fetched: ${url}`,
          salience,
          url,
          category,
          ...(prompt && { prompt }),
        },
      ];
    }
    case "webSearch": {
      const { query } = action;
      const results = action.results.map(({ url, title }) => ({
        type: "search_result",
        summary: title ? `${title}: ${url}` : url,
        salience: 0.3,
        url,
        title,
        query,
        category: categoryOf(url),
      }));
      return [{ type: "research_search", summary: `Search: ${query}`, salience: 0.5, query }, ...results];
    }
    default:
      return [];
  }
}

function commandEvent(
  { command: whole, exitCode }: Action & { type: "command" },
  result: Part | undefined,
  isWanted: boolean,
): EventInput[] {
  const output = result?.text ?? "";
  const hasPassed =
    result?.type === "toolResult" && result.isOutcomeUnknown ? PUSHED.test(output) : !exitCode;
  const isPush =
    whole.includes("push") && hasPassed && gitCallsOf(whole).some(pushes) && !PUSH_FAILED.test(output);
  if (!isPush && (!isWanted || ONLY_LOOKS.test(whole))) return [];
  const command = wholeWords(whole, COMMAND_CHARACTERS);
  const start = wholeWords(whole.replace(/\s+/g, " ").trim(), SUMMARY_CHARACTERS);
  return isPush
    ? [{ type: "git_push", summary: `Pushed: ${start}`, salience: 0.6, command }]
    : [
        {
          type: "tool_bash",
          summary: `Ran: ${start}`,
          salience: 0.2,
          command,
          ...(exitCode !== null && { exit_code: exitCode }),
        },
      ];
}

function pushes({ action, words }: GitCall): boolean {
  return action === "push" && !words.some((word) => /^(?:--dry-run|-n|--help|-h)$/.test(word));
}

/** Half a secret has no shape by which it could be masked, so a cut falls between words. */
function wholeWords(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length;
  while (end > 0 && !/\s/.test(text.charAt(end))) end--;
  return `${text.slice(0, end)} ...`;
}
