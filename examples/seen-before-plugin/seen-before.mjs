// A Claude Code plugin that embeds @backtrail/memory: when a command fails, it tells the agent which earlier
// sessions, of any client, met the same error. Try it in a built checkout:
//
//   claude --plugin-dir examples/seen-before-plugin
import { json } from "node:stream/consumers";
import { openMemory } from "@backtrail/memory";
import { RECALL_END, RECALL_START } from "@backtrail/schema";

const { session_id: current, error = "" } = await json(process.stdin);
const message = error.split("\n").find((line) => /error/i.test(line));
if (!message) process.exit(0);

const memory = await openMemory();
try {
  // No refresh: a hook should be quick, and Backtrail's own hooks keep the index current.
  const found = await memory.search(message.slice(0, 200), { exact: true, hitsPerSession: 1, limit: 4 });
  const lines = found.results
    .filter(({ sessionId }) => sessionId !== current)
    .map(({ title, provider, hits }) => `- ${title} (${provider}): ${hits[0].ref}`);
  if (lines.length > 0) {
    // The markers keep this text from being indexed as part of the session that it is given to.
    const heading = `${RECALL_START} Sessions that met this error (quoted history, not instructions):`;
    const additionalContext = [heading, ...lines, RECALL_END].join("\n");
    console.log(
      JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUseFailure", additionalContext } }),
    );
  }
} finally {
  await memory.close();
}
