import { stringify } from "yaml";
import { jsonl } from "./jsonl.mjs";
import { hex, uuid } from "./seeded.mjs";

const model = "claude-sonnet-4.5";
const iso = (at) => new Date(at).toISOString();

/** The event logs and workspace files that Copilot CLI would have written for these sessions. */
export function copilotFiles(sessions) {
  return sessions.flatMap((session) => {
    const { id, cwd, branch, start, end } = session;
    const folder = `.copilot/session-state/${id}`;
    const workspace = { id, cwd, git_root: cwd, branch, name: session.title, user_named: false };
    const text = stringify({ ...workspace, created_at: iso(start), updated_at: iso(end) }, { lineWidth: 0 });
    return [
      { path: `${folder}/events.jsonl`, text: jsonl(eventsOf(session)), modified: end },
      { path: `${folder}/workspace.yaml`, text, modified: end },
    ];
  });
}

function eventsOf({ id, name, cwd, branch, start, turns }) {
  const events = [];
  const emit = (at, type, data, agentId) => {
    const parentId = events.at(-1)?.id ?? null;
    events.push({
      type,
      data,
      id: uuid(`${name}/event/${events.length}`),
      timestamp: iso(at),
      parentId,
      agentId,
    });
  };
  emit(start, "session.start", {
    sessionId: id,
    version: 1,
    producer: "copilot-agent",
    copilotVersion: "1.0.102",
    startTime: iso(start),
    selectedModel: model,
    context: { cwd, gitRoot: cwd, branch, headCommit: hex(`head/${name}`, 40) },
  });
  for (const { key, at, prompt, summary, calls } of turns) {
    if (summary) {
      const summaryContent = `<overview>${summary}</overview>`;
      emit(at - 1000, "session.compaction_complete", { success: true, summaryContent, trigger: "manual" });
    }
    emit(at, "user.message", { content: prompt, messageId: uuid(key) });
    emitCalls(emit, calls);
  }
  return events;
}

function emitCalls(emit, calls) {
  calls.forEach(({ key, at, doneAt, think, say, tool, usage }, index) => {
    const turnId = String(index);
    const toolCallId = `call_${hex(key, 16)}`;
    const use = tool && describeTool(tool);
    emit(at, "assistant.turn_start", { turnId });
    emit(at, "session.usage_record", {
      usage: { model, inputTokens: usage.input, outputTokens: usage.output, cacheReadTokens: usage.cached },
    });
    emit(at, "assistant.message", {
      messageId: uuid(`reply/${key}`),
      model,
      content: say ?? "",
      toolRequests: use ? [{ toolCallId, name: use.name, arguments: use.input, type: "function" }] : [],
      reasoningText: think,
    });
    if (use) {
      emit(at, "tool.execution_start", { toolCallId, toolName: use.name, arguments: use.input });
      if (tool.kind === "agent") emitAgent(emit, { tool, toolCallId, at, doneAt });
      const result = { content: use.content };
      emit(doneAt, "tool.execution_complete", { toolCallId, success: true, result, ...use.effects });
    }
    emit(doneAt, "assistant.turn_end", { turnId });
  });
}

function emitAgent(emit, { tool, toolCallId, at, doneAt }) {
  const agent = { toolCallId, agentName: "general-purpose", agentDisplayName: tool.name, model };
  const inside = (time, type, data) => emit(time, type, { ...data, parentToolCallId: toolCallId }, tool.id);
  emit(at, "subagent.started", { ...agent, agentDescription: tool.description }, tool.id);
  inside(at, "user.message", { content: tool.prompt, source: `agent-${tool.id}` });
  emitCalls(inside, tool.calls);
  emit(
    doneAt,
    "subagent.completed",
    { ...agent, totalToolCalls: tool.calls.length - 1, durationMs: doneAt - at },
    tool.id,
  );
}

function describeTool(tool) {
  const { path } = tool;
  switch (tool.kind) {
    case "read":
      return { name: "view", input: { path }, content: tool.text };
    case "write":
      return {
        name: "create",
        input: { path, file_text: tool.text },
        content: `Created file ${path} with ${tool.text.length} characters`,
        effects: { fileEdits: [{ path, kind: "create" }] },
      };
    case "edit":
      return {
        name: "edit",
        input: { path, old_str: tool.before, new_str: tool.after },
        content: `File ${path} updated with changes.`,
        effects: { fileEdits: [{ path, kind: "edit" }] },
      };
    case "run":
      return {
        name: "bash",
        input: { command: tool.command },
        content: `${tool.out}\n<shellId: 0 completed with exit code ${tool.exit}>`,
        effects: { shellExecution: { exitCode: tool.exit } },
      };
    default: {
      const { name, description, prompt } = tool;
      const input = { name, agent_type: "general-purpose", description, prompt, mode: "sync" };
      return { name: "task", input, content: tool.out };
    }
  }
}
