import { join } from "node:path";
import type { SessionDraft, Story, ToolUse, Turn } from "./story.js";
import { openTranscript } from "./transcript.js";

interface Call {
  name: string;
  input: object;
  content: string | object[];
  detail: object;
  failed?: boolean;
}

function callOf(use: ToolUse, story: Story): Call {
  const name = use.tool;
  switch (use.tool) {
    case "Read": {
      const lines = use.output.split("\n");
      const { length } = lines;
      const file = {
        filePath: use.file,
        content: use.output,
        numLines: length,
        startLine: 1,
        totalLines: length,
      };
      const content = lines.map((line, i) => `${i + 1}\t${line}`).join("\n");
      return { name, input: { file_path: use.file }, content, detail: { type: "text", file } };
    }
    case "Edit":
      return {
        name,
        input: { file_path: use.file, old_string: use.before, new_string: use.after },
        content: `The file ${use.file} has been updated successfully.`,
        detail: {
          filePath: use.file,
          oldString: use.before,
          newString: use.after,
          originalFile: use.original,
          structuredPatch: [],
          userModified: false,
          replaceAll: false,
        },
      };
    case "WebFetch": {
      const input = { url: use.url, prompt: story.text.sentence() };
      return { name, input, content: use.output, detail: { code: 200, result: use.output, url: use.url } };
    }
    case "Bash": {
      const input = { command: use.command, description: story.text.sentence() };
      const detail = { stdout: use.output, stderr: "", interrupted: false, isImage: false };
      return { name, input, content: use.output, detail, failed: use.failed };
    }
  }
}

/** The records of a session's main transcript, or of one sub-agent's. */
function openRecords(home: string, story: Story, session: SessionDraft, agentId?: string) {
  const { random } = story;
  const { cwd } = session.project;
  const folder = join(home, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  const file = agentId ? join(session.id, "subagents", `agent-${agentId}.jsonl`) : `${session.id}.jsonl`;
  const transcript = openTranscript(join(folder, file), session);
  let parentUuid: string | null = null;

  function record(type: string, fields: object): void {
    const uuid = random.uuid();
    transcript.write({
      parentUuid,
      isSidechain: Boolean(agentId),
      agentId,
      type,
      ...fields,
      uuid,
      timestamp: story.tick(session),
      userType: "external",
      cwd,
      sessionId: session.id,
      version: "2.1.100",
      gitBranch: "main",
    });
    parentUuid = uuid;
  }

  function user(content: string | object[], fields?: object): void {
    record("user", { message: { role: "user", content }, ...fields });
  }

  function assistant(blocks: object[], stopReason: string): void {
    const usage = {
      input_tokens: random.below(20),
      cache_creation_input_tokens: random.below(3000),
      cache_read_input_tokens: random.below(120_000),
      output_tokens: random.below(900),
      service_tier: "standard",
    };
    const head = {
      model: "claude-sonnet-4-5",
      id: `msg_${random.hex(24)}`,
      type: "message",
      role: "assistant",
    };
    const requestId = `req_${random.hex(24)}`;
    for (const block of blocks) {
      const message = { ...head, content: [block], stop_reason: stopReason, stop_sequence: null, usage };
      record("assistant", { message, requestId });
    }
  }

  function call(lead: object[], { name, input, content, detail, failed }: Call): void {
    const id = `toolu_${random.hex(24)}`;
    assistant([...lead, { type: "tool_use", id, name, input }], "tool_use");
    if (random.chance(0.5)) {
      const data = { type: "hook_progress", hookEvent: "PostToolUse", hookName: `PostToolUse:${name}` };
      record("progress", { toolUseID: id, data });
    }
    user([{ tool_use_id: id, type: "tool_result", content, is_error: failed }], { toolUseResult: detail });
  }

  function steps(turn: Turn): void {
    for (const { thinking, remark, use } of turn.steps) {
      const lead: object[] = [];
      if (thinking)
        lead.push({ type: "thinking", thinking, signature: random.base64(200 + thinking.length) });
      if (remark) lead.push({ type: "text", text: remark });
      call(lead, callOf(use, story));
    }
  }

  const reply = (text: string) => assistant([{ type: "text", text }], "end_turn");
  return { user, call, steps, reply, close: transcript.close };
}

/** Writes a sub-agent's transcript, and returns the call that started it. */
function writeSubagent(home: string, story: Story, session: SessionDraft): Call {
  const agentId = story.random.hex(17);
  const records = openRecords(home, story, session, agentId);
  const turn = story.turn(session);
  records.user(turn.prompt);
  records.steps(turn);
  records.reply(turn.reply);
  records.close();
  const input = { description: story.text.sentence(), subagent_type: "Explore", prompt: turn.prompt };
  const content = [{ type: "text", text: turn.reply }];
  return { name: "Agent", input, content, detail: { status: "completed", agentId, content } };
}

export function writeClaudeSession(home: string, story: Story, session: SessionDraft): void {
  const { random } = story;
  const records = openRecords(home, story, session);
  records.user(`<system-reminder>\n${story.instructions}\n</system-reminder>`, { isMeta: true });
  do {
    const turn = story.turn(session);
    if (random.chance(0.03)) {
      const source = {
        type: "base64",
        media_type: "image/png",
        data: random.base64(random.skewed(180_000, 0.7)),
      };
      records.user([
        { type: "text", text: turn.prompt },
        { type: "image", source },
      ]);
    } else records.user(turn.prompt);
    records.steps(turn);
    if (random.chance(0.1)) records.call([], writeSubagent(home, story, session));
    records.reply(turn.reply);
  } while (session.bytes < session.size);
  records.close();
}
