export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

interface Setting {
  cwd?: string;
  branch?: string;
  /** When the session starts. */
  at?: string | number;
}

/** A session that is written step by step, each record a second after the last. */
export abstract class Transcript {
  readonly records = [];
  readonly id: string;
  /** Below the home. */
  path = "";
  cwd: string;
  branch: string;
  #time: number;
  #serial = 0;

  constructor(id: string, { cwd = "/work/shop", branch = "main", at = "2026-03-01T10:00:00Z" }: Setting) {
    this.id = id;
    this.cwd = cwd;
    this.branch = branch;
    this.#time = new Date(at).getTime();
  }

  /** Sets the time of the next record. */
  at(time: string | number) {
    this.#time = new Date(time).getTime();
    return this;
  }

  /** Adds records exactly as given. */
  raw(...records) {
    this.records.push(...records);
    return this;
  }

  /** One whole turn. */
  turn(prompt: string, reply = "Done.") {
    return this.prompt(prompt).reply(reply);
  }

  abstract prompt(text: string): this;
  abstract reply(text: string): this;
  abstract thinking(text: string): this;
  /** A shell command and what it printed. */
  abstract run(command: string, output: string, exitCode?: number): this;
  abstract compact(summary: string): this;

  protected tick() {
    this.#time += 1000;
    return new Date(this.#time - 1000).toISOString();
  }

  protected newId(prefix: string) {
    return `${prefix}-${this.id}-${this.#serial++}`;
  }
}

class Claude extends Transcript {
  /** The uuid of the record from which the next one hangs. Setting it back is a rewind. */
  head: string | null = null;
  readonly #marks;

  constructor(id: string, setting: Setting, marks = {}) {
    super(id, setting);
    this.path = `.claude/projects/${this.cwd.replace(/[^a-z0-9]/gi, "-")}/${id}.jsonl`;
    this.#marks = { sessionId: id, ...marks };
  }

  /** The folder of its sub-agents and side files. */
  get folder() {
    return this.path.replace(/\.jsonl$/, "");
  }

  /** Adds a record to the chain. */
  record(type: string, fields) {
    const chain = { uuid: this.newId("uuid"), parentUuid: this.head, timestamp: this.tick() };
    this.raw({ type, ...chain, cwd: this.cwd, gitBranch: this.branch, ...this.#marks, ...fields });
    this.head = this.records.at(-1).uuid;
    return this;
  }

  prompt(content, fields = {}) {
    return this.record("user", { message: { role: "user", content }, ...fields });
  }

  /** One content block, which costs 100 input and 10 output tokens unless `message` says otherwise. */
  block(block, message = {}) {
    const stop_reason = { text: "end_turn", tool_use: "tool_use" }[block.type] ?? null;
    const usage = { input_tokens: 100, output_tokens: 10 };
    const defaults = { id: this.newId("msg"), role: "assistant", model: "claude-test", stop_reason, usage };
    return this.record("assistant", { message: { ...defaults, content: [block], ...message } });
  }

  reply(text: string, message = {}) {
    return this.block({ type: "text", text }, message);
  }

  thinking(thinking: string) {
    return this.block({ type: "thinking", thinking });
  }

  call(id: string, name: string, input) {
    return this.block({ type: "tool_use", id, name, input });
  }

  result(id: string, content, { isError = false, ...fields } = {}) {
    return this.prompt([{ type: "tool_result", tool_use_id: id, content, is_error: isError }], fields);
  }

  tool(name: string, input, output: string, fields = {}) {
    const id = this.newId("call");
    return this.call(id, name, input).result(id, output, fields);
  }

  run(command: string, output: string, exitCode = 0) {
    const printed = exitCode ? `Exit code ${exitCode}\n${output}` : output;
    return this.tool("Bash", { command }, printed, { isError: exitCode !== 0 });
  }

  compact(summary: string) {
    this.record("system", { subtype: "compact_boundary", parentUuid: null, logicalParentUuid: this.head });
    return this.prompt(summary, { isCompactSummary: true });
  }

  title(aiTitle: string) {
    return this.raw({ type: "ai-title", aiTitle, sessionId: this.id });
  }

  /** A sub-agent's own file, to be saved beside this one. */
  agent(agentId: string, below = "") {
    const marks = { sessionId: this.id, agentId, isSidechain: true };
    const agent = new Claude(agentId, { cwd: this.cwd, branch: this.branch, at: this.tick() }, marks);
    agent.path = `${this.folder}/subagents/${below}agent-${agentId}.jsonl`;
    return agent;
  }

  /** A new session that starts with copies of this one's records, which name it unless `isMarked` is false. */
  fork(id: string, { isMarked = true, ...setting } = {}) {
    const fork = new Claude(id, { cwd: this.cwd, branch: this.branch, at: this.tick(), ...setting });
    fork.head = this.head;
    const mark = ({ uuid }) => isMarked && { forkedFrom: { sessionId: this.id, messageUuid: uuid } };
    return fork.raw(
      ...this.records.map((record) => ({ ...record, sessionId: id, cwd: fork.cwd, ...mark(record) })),
    );
  }
}

class Codex extends Transcript {
  constructor(id: string, setting: Setting, meta = {}) {
    super(id, setting);
    const timestamp = this.tick();
    this.path = `.codex/sessions/${timestamp.slice(0, 10).replaceAll("-", "/")}/rollout-${id}.jsonl`;
    const payload = { id, timestamp, cwd: this.cwd, git: { branch: this.branch }, ...meta };
    this.raw({ timestamp, type: "session_meta", payload });
    this.record("turn_context", { cwd: this.cwd, model: "gpt-test" });
  }

  record(type: string, payload) {
    return this.raw({ timestamp: this.tick(), type, payload });
  }

  event(type: string, fields = {}) {
    return this.record("event_msg", { type, ...fields });
  }

  item(type: string, fields) {
    return this.record("response_item", { type, ...fields });
  }

  prompt(text: string) {
    this.item("message", { role: "user", content: [{ type: "input_text", text }] });
    return this.event("user_message", { message: text });
  }

  reply(text: string) {
    this.event("agent_message", { message: text });
    this.item("message", { role: "assistant", content: [{ type: "output_text", text }] });
    return this.event("task_complete");
  }

  thinking(text: string) {
    return this.item("reasoning", { summary: [{ type: "summary_text", text }] });
  }

  run(command: string, output: string, exitCode = 0) {
    const call_id = this.newId("call");
    this.item("function_call", { name: "shell", call_id, arguments: JSON.stringify({ command }) });
    const printed = JSON.stringify({ output, metadata: { exit_code: exitCode } });
    return this.item("function_call_output", { call_id, output: printed });
  }

  compact(message: string) {
    return this.record("compacted", { message });
  }
}

class Copilot extends Transcript {
  constructor(id: string, setting: Setting) {
    super(id, setting);
    this.path = `.copilot/session-state/${id}/events.jsonl`;
    const context = { cwd: this.cwd, branch: this.branch };
    this.event("session.start", { sessionId: id, selectedModel: "copilot-test", context });
  }

  event(type: string, data, fields = {}) {
    return this.raw({ type, data, id: this.newId("event"), timestamp: this.tick(), ...fields });
  }

  prompt(content: string) {
    return this.event("user.message", { content });
  }

  reply(content: string) {
    return this.event("assistant.message", { content }).event("assistant.turn_end", {});
  }

  thinking(content: string) {
    return this.event("assistant.reasoning", { content });
  }

  run(command: string, output: string, exitCode = 0) {
    const toolCallId = this.newId("call");
    this.event("tool.execution_start", { toolCallId, toolName: "bash", arguments: { command } });
    const content = `${output}\n<exited with exit code ${exitCode}>`;
    return this.event("tool.execution_complete", { toolCallId, success: true, result: { content } });
  }

  compact(summaryContent: string) {
    return this.event("session.compaction_complete", { success: true, summaryContent });
  }
}

export const claude = (id: string, setting: Setting = {}) => new Claude(id, setting);
/** @param meta - More fields for its `session_meta`. */
export const codex = (id: string, setting: Setting = {}, meta = {}) => new Codex(id, setting, meta);
export const copilot = (id: string, setting: Setting = {}) => new Copilot(id, setting);

/** For `test.each`. */
export const PROVIDERS = [
  { provider: "claude", start: claude },
  { provider: "codex", start: codex },
  { provider: "copilot", start: copilot },
];
