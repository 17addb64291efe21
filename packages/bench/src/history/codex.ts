import { join } from "node:path";
import type { SessionDraft, Story, ToolUse } from "./story.js";
import { openTranscript } from "./transcript.js";

function commandOf(use: ToolUse): string {
  if (use.tool === "Bash") return use.command;
  return use.tool === "WebFetch" ? `curl -s ${use.url}` : `cat ${use.file}`;
}

/** A call and its output, as response items. */
function itemsOf(use: ToolUse, call_id: string, workdir: string): object[] {
  if (use.tool === "Edit") {
    const diff = `${use.before.replace(/^/gm, "-")}\n${use.after.replace(/^/gm, "+")}`;
    const input = `*** Begin Patch\n*** Update File: ${use.file}\n@@\n${diff}\n*** End Patch`;
    const output = `Success. Updated the following files:\nM ${use.file}`;
    return [
      { type: "custom_tool_call", name: "apply_patch", call_id, input },
      { type: "custom_tool_call_output", call_id, output },
    ];
  }
  const input = JSON.stringify({ cmd: commandOf(use), workdir });
  const output = `Process exited with code ${use.tool === "Bash" && use.failed ? 1 : 0}\nOutput:\n${use.output}`;
  return [
    { type: "function_call", name: "exec_command", call_id, arguments: input },
    { type: "function_call_output", call_id, output },
  ];
}

export function writeCodexSession(home: string, story: Story, session: SessionDraft): void {
  const { random } = story;
  const { cwd } = session.project;
  const start = story.tick(session);
  const name = `rollout-${start.slice(0, 19).replaceAll(":", "-")}-${session.id}.jsonl`;
  const transcript = openTranscript(
    join(home, ".codex/sessions", ...start.slice(0, 10).split("-"), name),
    session,
  );
  const record = (type: string, payload: object) =>
    transcript.write({ timestamp: story.tick(session), type, payload });
  const say = (role: "user" | "assistant", text: string) => {
    const content = [{ type: role === "user" ? "input_text" : "output_text", text }];
    record("response_item", { type: "message", role, content });
  };

  record("session_meta", {
    id: session.id,
    timestamp: start,
    cwd,
    originator: "codex_cli_rs",
    cli_version: "0.120.0",
    source: "cli",
    model_provider: "openai",
    git: { branch: "main" },
  });
  say(
    "user",
    `# AGENTS.md instructions for ${cwd}\n\n<INSTRUCTIONS>\n${story.instructions}\n</INSTRUCTIONS>`,
  );
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };
  do {
    const { prompt, steps, reply } = story.turn(session);
    record("turn_context", { cwd, model: "gpt-5-codex", approval_policy: "on-request" });
    say("user", prompt);
    record("event_msg", { type: "user_message", message: prompt, images: [] });
    for (const { thinking, use } of steps) {
      const callId = `call_${random.hex(24)}`;
      if (thinking) {
        record("response_item", {
          type: "reasoning",
          summary: [{ type: "summary_text", text: thinking }],
          encrypted_content: random.base64(900 + 3 * thinking.length),
        });
      }
      for (const item of itemsOf(use, callId, cwd)) record("response_item", item);
      const last = {
        input_tokens: 5000 + random.below(90_000),
        cached_input_tokens: random.below(5000),
        output_tokens: random.below(900),
      };
      total.input_tokens += last.input_tokens;
      total.cached_input_tokens += last.cached_input_tokens;
      total.output_tokens += last.output_tokens;
      record("event_msg", {
        type: "token_count",
        info: { total_token_usage: total, last_token_usage: last },
      });
    }
    record("event_msg", { type: "agent_message", message: reply });
    say("assistant", reply);
  } while (session.bytes < session.size);
  transcript.close();
}
