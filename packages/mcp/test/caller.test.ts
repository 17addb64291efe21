import { readEvents } from "@backtrail/schema/log";
import { temporaryHome } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { expect, onTestFinished, test } from "vitest";

/** A session of Gemini CLI in the home folder, whose turn has just begun. */
function startGemini(home, sessionId: string, prompt: string) {
  const timestamp = new Date().toISOString();
  home
    .write(".gemini/tmp/here/.project_root", home.path)
    .write(`.gemini/tmp/here/chats/session-${sessionId}.jsonl`, [
      { sessionId, projectHash: "here", startTime: timestamp, lastUpdated: timestamp, kind: "main" },
      { id: `${sessionId}-1`, timestamp, type: "user", content: [{ text: prompt }] },
    ]);
}

async function serverOf(home, options) {
  const server = await connect(home, options);
  onTestFinished(server.close);
  return server;
}

test("a client that names no session is the one at work in the folder, unless there are two", async () => {
  const home = temporaryHome();
  startGemini(home, "first", "Find the walrus");
  // As when Claude Code has started it.
  const env = { CLAUDE_CODE_SESSION_ID: "outer" };
  const server = await serverOf(home, { name: "gemini-cli-mcp-client", env });
  expect(await server.call("search", { query: "walrus" })).not.toContain("backtrail://first");
  await server.call("record", { type: "note", summary: "Known caller" });

  startGemini(home, "second", "Feed the seals");
  expect(await server.call("search", { query: "walrus" })).toContain("backtrail://first");
  await server.call("record", { type: "note", summary: "Unknown caller" });
  const logged = [];
  for await (const { summary, session_id } of readEvents({ env: home.env }))
    logged.push([summary, session_id ?? null]);
  expect(logged).toEqual([
    ["Known caller", "first"],
    ["Unknown caller", null],
  ]);
});

test.each([
  ["opencode", "ai.opencode/sessionID"],
  ["vscode", "vscode.conversationId"],
])("a record belongs to the session that %s names in its request", async (provider, key) => {
  const home = temporaryHome();
  const server = await serverOf(home, {});
  await server.call("record", { type: "note", summary: "Ship on Friday" }, { [key]: "chat-7" });
  const logged = [];
  for await (const event of readEvents({ env: home.env })) logged.push(event);
  expect(logged).toMatchObject([{ provider, session_id: "chat-7" }]);
});
