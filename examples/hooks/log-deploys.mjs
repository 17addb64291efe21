// A hook of your own, which needs only @backtrail/schema: it logs each deploy that an agent runs.
// Register it for PostToolUse with the matcher Bash, in Claude Code, Codex or Copilot CLI.
import { json } from "node:stream/consumers";
import { appendEvents } from "@backtrail/schema/log";

const DEPLOY = /\b(?:fly deploy|vercel deploy|helm upgrade|kubectl apply)\b/;

try {
  const { session_id, cwd, tool_input } = await json(process.stdin);
  const command = tool_input?.command ?? "";
  if (DEPLOY.test(command)) {
    const event = { type: "custom_deploy", summary: `Deployed: ${command}`, salience: 0.8, session_id, cwd };
    // This fills in the id, the time and the project, masks secrets, and leaves out excluded projects.
    await appendEvents([event], { env: process.env });
  }
} catch (error) {
  // A hook that only records must not fail the agent's work, so the status stays 0.
  console.error(`log-deploys: ${error.message}`);
}
