// Has Codex import every session of Claude Code, by the requests that its desktop app sends.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const server = spawn("codex", ["app-server"], { stdio: ["pipe", "pipe", "inherit"] });
const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);

send({ id: "start", method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
for await (const line of createInterface({ input: server.stdout })) {
  const { id, method, result, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  if (id === "start") {
    send({ method: "initialized" });
    send({ id: "detect", method: "externalAgentConfig/detect", params: { includeHome: true } });
  } else if (id === "detect") {
    const migrationItems = result.items.filter(({ itemType }) => itemType === "SESSIONS");
    if (migrationItems.length === 0) throw new Error("Codex found no session to import.");
    send({ id: "import", method: "externalAgentConfig/import", params: { migrationItems } });
  } else if (method === "externalAgentConfig/import/completed") server.stdin.end();
}
