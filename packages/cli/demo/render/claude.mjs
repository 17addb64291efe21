import { linesOf } from "./checkout.mjs";
import { jsonl } from "./jsonl.mjs";
import { hex, uuid } from "./seeded.mjs";

const MODEL = "claude-opus-5-6";
const CONTINUED = "This session is being continued from a previous conversation that ran out of context.";

/** The files that Claude Code would have written for these sessions, parents first. */
export function claudeFiles(sessions) {
  const chains = new Map();
  return sessions.flatMap((session) => {
    const base = `.claude/projects/${session.cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${session.id}`;
    const chain = new Chain(session);
    if (session.parent) chain.inherit(chains.get(session.parent.id));
    for (const turn of session.turns) writeTurn(chain, turn);
    chains.set(session.id, chain);
    const sessionId = session.id;
    const closing = [
      { type: "ai-title", aiTitle: session.title, sessionId },
      { type: "last-prompt", lastPrompt: session.turns.at(-1).prompt, leafUuid: chain.tip, sessionId },
    ];
    const agentCalls = session.turns
      .flatMap((turn) => turn.calls)
      .filter((call) => call.tool?.kind === "agent");
    return [
      { path: `${base}.jsonl`, text: jsonl([...chain.records, ...closing]), modified: session.end },
      ...agentCalls.flatMap((call) => agentFiles(session, call, `${base}/subagents`)),
    ];
  });
}

/** Records linked by `parentUuid`. Moving `tip` back abandons those after it. */
class Chain {
  records = [];
  tip = null;

  constructor(session, agentId) {
    this.session = session;
    this.agentId = agentId;
  }

  inherit({ records, tip, session }) {
    this.records = records.map((record) => ({
      ...record,
      sessionId: this.session.id,
      forkedFrom: { sessionId: session.id, messageUuid: record.uuid },
    }));
    this.tip = tip;
  }

  add(at, fields) {
    const { session, agentId } = this;
    const id = uuid(`${session.name}/${agentId}/record/${this.records.length}`);
    this.records.push({
      parentUuid: this.tip,
      isSidechain: Boolean(agentId),
      agentId,
      ...fields,
      uuid: id,
      timestamp: new Date(at).toISOString(),
      entrypoint: "cli",
      cwd: session.cwd,
      sessionId: session.id,
      version: "2.1.358",
      gitBranch: session.branch,
    });
    this.tip = id;
  }

  addUser(at, content, fields) {
    this.add(at, { type: "user", message: { role: "user", content }, ...fields });
  }
}

function writeTurn(chain, turn) {
  if (turn.summary) {
    chain.add(turn.at - 2000, {
      parentUuid: null,
      logicalParentUuid: chain.tip,
      type: "system",
      subtype: "compact_boundary",
      content: "Conversation compacted",
      compactMetadata: { trigger: "manual", preTokens: turn.contextBefore },
    });
    const flags = { isVisibleInTranscriptOnly: true, isCompactSummary: true };
    chain.addUser(turn.at - 1000, `${CONTINUED}\n\nSummary:\n${turn.summary}`, flags);
  }
  const before = chain.tip;
  const typed = { promptId: uuid(turn.key), origin: { kind: "human" }, promptSource: "typed" };
  chain.addUser(turn.at, turn.prompt, typed);
  for (const call of turn.calls) writeCall(chain, call);
  if (turn.rewound) chain.tip = before;
}

function toolUseId(call) {
  return `toolu_${hex(`tool/${call.key}`, 16)}`;
}

function writeCall(chain, call) {
  const use = call.tool && describeTool(call.tool, chain.session);
  const blocks = [
    call.think && { type: "thinking", thinking: call.think, signature: hex(call.key, 12) },
    call.say && { type: "text", text: call.say },
    use && { type: "tool_use", id: toolUseId(call), name: use.name, input: use.input },
  ];
  const { input, cached, output } = call.usage;
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
  for (const block of blocks.filter(Boolean)) {
    const message = { id: `msg_${hex(call.key, 24)}`, type: "message", role: "assistant", model: MODEL };
    chain.add(call.at, {
      type: "assistant",
      message: { ...message, content: [block], stop_reason: use ? "tool_use" : "end_turn", usage },
    });
  }
  if (!use) return;
  const block = {
    tool_use_id: toolUseId(call),
    type: "tool_result",
    content: use.content,
    is_error: use.failed,
  };
  chain.addUser(call.doneAt, [block], { toolUseResult: use.result });
}

function describeTool(tool, session) {
  const { path: filePath, text, out } = tool;
  switch (tool.kind) {
    case "read": {
      const lines = linesOf(text);
      const extent = { numLines: lines.length, startLine: 1, totalLines: lines.length };
      return {
        name: "Read",
        input: { file_path: filePath },
        content: lines.map((line, index) => `${index + 1}\t${line}`).join("\n"),
        result: { type: "text", file: { filePath, content: text, ...extent } },
      };
    }
    case "write":
      return {
        name: "Write",
        input: { file_path: filePath, content: text },
        content: `File created successfully at: ${filePath}`,
        result: { type: "create", filePath, content: text, structuredPatch: [], originalFile: null },
      };
    case "edit": {
      const { before: oldString, after: newString, original: originalFile } = tool;
      return {
        name: "Edit",
        input: { file_path: filePath, old_string: oldString, new_string: newString },
        content: `The file ${filePath} has been updated successfully.`,
        result: { filePath, oldString, newString, originalFile, structuredPatch: [tool.hunk] },
      };
    }
    case "run": {
      const failed = tool.exit !== 0;
      const content = failed ? `Exit code ${tool.exit}\n${out}` : out;
      const gitOperation = tool.sha && {
        commit: { sha: tool.sha, kind: "committed", branch: session.branch },
      };
      const result = failed
        ? `Error: ${content}`
        : { stdout: out, stderr: "", interrupted: false, gitOperation };
      return { name: "Bash", input: { command: tool.command }, content, failed, result };
    }
    case "search":
      return {
        name: "WebSearch",
        input: { query: tool.query },
        content: `Web search results for query: "${tool.query}"\n\nLinks: ${JSON.stringify(tool.links)}`,
        result: { query: tool.query, results: [{ content: tool.links }], searchCount: 1 },
      };
    case "fetch":
      return {
        name: "WebFetch",
        input: { url: tool.url, prompt: "Summarise the relevant part." },
        content: out,
        result: { code: 200, codeText: "OK", result: out, url: tool.url },
      };
    default: {
      const { description, prompt } = tool;
      const content = [{ type: "text", text: out }];
      return {
        name: "Agent",
        input: { description, prompt, subagent_type: "general-purpose" },
        content,
        result: {
          status: "completed",
          prompt,
          agentId: tool.id,
          content,
          totalToolUseCount: tool.calls.length - 1,
        },
      };
    }
  }
}

function agentFiles(session, call, folder) {
  const { id, description, prompt, calls } = call.tool;
  const chain = new Chain(session, id);
  chain.addUser(call.at, prompt);
  for (const inner of calls) writeCall(chain, inner);
  const meta = { agentType: "general-purpose", description, toolUseId: toolUseId(call), spawnDepth: 1 };
  return [
    { path: `${folder}/agent-${id}.jsonl`, text: jsonl(chain.records), modified: call.doneAt },
    { path: `${folder}/agent-${id}.meta.json`, text: JSON.stringify(meta), modified: call.doneAt },
  ];
}
