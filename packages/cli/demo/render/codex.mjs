import { linesOf } from "./checkout.mjs";
import { jsonl } from "./jsonl.mjs";
import { hex, uuid } from "./seeded.mjs";

const MODEL = "gpt-5.5";
const HANDOVER = "Another language model started to solve this problem and left this summary.";
const iso = (at) => new Date(at).toISOString();

/** The paginated rollouts and the title index that Codex would have written, parents first. */
export function codexFiles(sessions) {
  const ends = new Map();
  const rollouts = sessions.map((session) => {
    const rollout = new Rollout(session, ends.get(session.parent?.id));
    for (const turn of session.turns) writeTurn(rollout, turn);
    const text = jsonl(rollout.records);
    ends.set(session.id, {
      thread_id: session.id,
      end_ordinal_exclusive: rollout.ordinal,
      end_byte_offset: Buffer.byteLength(text),
    });
    const time = iso(session.start).slice(0, 19).replaceAll(":", "-");
    const day = time.slice(0, 10).replaceAll("-", "/");
    return {
      path: `.codex/sessions/${day}/rollout-${time}-${session.id}.jsonl`,
      text,
      modified: session.end,
    };
  });
  const titles = sessions.map(({ id, title, end }) => ({ id, thread_name: title, updated_at: iso(end) }));
  return [...rollouts, { path: ".codex/session_index.jsonl", text: jsonl(titles) }];
}

/** Numbered records. A fork copies nothing: it counts on from `base`, the end of its parent. */
class Rollout {
  records = [];

  constructor(session, base) {
    this.session = session;
    this.ordinal = base?.end_ordinal_exclusive ?? 0;
    this.add(session.start, "session_meta", {
      session_id: session.id,
      id: session.id,
      forked_from_id: base?.thread_id,
      forked_from_ordinal_exclusive: base?.end_ordinal_exclusive,
      timestamp: iso(session.start),
      cwd: session.cwd,
      originator: "codex-tui",
      cli_version: "0.177.3",
      source: "cli",
      history_mode: "paginated",
      history_base: base,
      git: {
        commit_hash: hex(`head/${session.name}`, 40),
        branch: session.branch,
        repository_url: `https://example.com/acme/${session.project}.git`,
      },
    });
  }

  add(at, type, payload) {
    this.records.push({ timestamp: iso(at), ordinal: this.ordinal++, type, payload });
  }

  addResponse(at, payload) {
    this.add(at, "response_item", payload);
  }

  addItem(at, item) {
    this.add(at, "event_msg", {
      type: "item_completed",
      thread_id: this.session.id,
      turn_id: this.turnId,
      item,
    });
  }
}

function writeTurn(rollout, { key, at, prompt: text, summary, calls }) {
  if (summary) {
    rollout.turnId = uuid(`compaction/${key}`);
    rollout.add(at - 2000, "event_msg", { type: "task_started", turn_id: rollout.turnId });
    rollout.add(at - 1000, "compacted", { message: `${HANDOVER}\n${summary}`, replacement_history: [] });
    rollout.addItem(at - 1000, { type: "ContextCompaction", id: uuid(`summary/${key}`) });
    rollout.add(at - 1000, "event_msg", { type: "task_complete", turn_id: rollout.turnId });
  }
  rollout.turnId = uuid(key);
  const turn = { turn_id: rollout.turnId };
  rollout.add(at, "event_msg", { type: "task_started", ...turn });
  rollout.add(at, "turn_context", { ...turn, cwd: rollout.session.cwd, model: MODEL });
  rollout.addResponse(at, { type: "message", role: "user", content: [{ type: "input_text", text }] });
  rollout.addItem(at, { type: "UserMessage", id: uuid(`prompt/${key}`), content: [{ type: "text", text }] });
  for (const call of calls) writeCall(rollout, call);
  const { say, doneAt } = calls.at(-1);
  rollout.add(doneAt, "event_msg", {
    type: "task_complete",
    ...turn,
    last_agent_message: say,
    duration_ms: doneAt - at,
  });
}

function writeCall(rollout, call) {
  const { at, think, say, tool, usage } = call;
  const serial = hex(call.key, 16);
  if (think) {
    const id = `rs_${serial}`;
    rollout.addItem(at, { type: "Reasoning", id, summary_text: [think], raw_content: [] });
    rollout.addResponse(at, { type: "reasoning", id, summary: [{ type: "summary_text", text: think }] });
  }
  if (say) {
    const message = { id: `msg_${serial}`, phase: tool ? "commentary" : "final_answer" };
    rollout.addItem(at, { type: "AgentMessage", ...message, content: [{ type: "Text", text: say }] });
    const content = [{ type: "output_text", text: say }];
    rollout.addResponse(at, { type: "message", ...message, role: "assistant", content });
  }
  if (tool) TOOL_WRITERS[tool.kind](rollout, call, `call_${serial}`);
  rollout.add(call.doneAt, "token_usage_record", {
    turn_id: rollout.turnId,
    response_id: `resp_${serial}`,
    model: MODEL,
    usage: {
      input_tokens: usage.input,
      cached_input_tokens: usage.cached,
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  });
}

const TOOL_WRITERS = {
  read: writeCommand,
  run: writeCommand,
  write: writePatch,
  edit: writePatch,
  search: writeSearch,
};

function writeCommand(rollout, { at, doneAt, tool }, id) {
  const reads = tool.kind === "read";
  const { command: cmd, out, exit } = reads ? { command: `cat ${tool.file}`, out: tool.text, exit: 0 } : tool;
  const name = tool.file?.split("/").at(-1);
  rollout.addResponse(at, {
    type: "function_call",
    name: "exec_command",
    arguments: JSON.stringify({ cmd }),
    call_id: id,
  });
  rollout.addItem(doneAt, {
    type: "CommandExecution",
    id,
    command: ["/bin/bash", "-lc", cmd],
    cwd: `file://${rollout.session.cwd}`,
    parsed_cmd: [reads ? { type: "read", cmd, name, path: tool.file } : { type: "unknown", cmd }],
    source: "unified_exec_startup",
    status: exit === 0 ? "completed" : "failed",
    aggregated_output: out,
    exit_code: exit,
  });
  const output = `Wall time: ${(doneAt - at) / 1000} seconds\nProcess exited with code ${exit}\nOutput:\n${out}`;
  rollout.addResponse(doneAt, { type: "function_call_output", call_id: id, output });
}

function writePatch(rollout, { at, doneAt, tool }, id) {
  const { file, hunk, text } = tool;
  const body = hunk
    ? [`*** Update File: ${file}`, "@@", ...hunk.lines]
    : [`*** Add File: ${file}`, ...linesOf(text).map((line) => `+${line}`)];
  const change = hunk
    ? { type: "update", unified_diff: unifiedDiff(hunk), move_path: null }
    : { type: "add", content: text };
  const stdout = `Success. Updated the following files:\n${hunk ? "M" : "A"} ${file}\n`;
  const input = ["*** Begin Patch", ...body, "*** End Patch"].join("\n");
  rollout.addResponse(at, { type: "custom_tool_call", call_id: id, name: "apply_patch", input });
  rollout.addItem(doneAt, {
    type: "FileChange",
    id,
    changes: { [tool.path]: change },
    status: "completed",
    stdout,
    stderr: "",
  });
  rollout.addResponse(doneAt, {
    type: "custom_tool_call_output",
    call_id: id,
    output: `Exit code: 0\nOutput:\n${stdout}`,
  });
}

function unifiedDiff({ oldStart, oldLines, newStart, newLines, lines }) {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join("\n")}\n`;
}

function writeSearch(rollout, { doneAt, tool: { query } }, id) {
  const action = { type: "search", query };
  rollout.addItem(doneAt, { type: "WebSearch", id, query, action });
  rollout.addResponse(doneAt, { type: "web_search_call", id, status: "completed", action });
}
