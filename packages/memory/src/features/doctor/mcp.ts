import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import {
  fileToEdit,
  type ListedServer,
  listedServers,
  MCP_CLIENTS,
  presentSettings,
  serverScript,
  WINDOWS_PROGRAMS,
} from "@backtrail/adapters/mcp";
import { findProgram } from "@backtrail/schema/files";
import { dataDirectory, type Env } from "@backtrail/schema/log";
import type { Settings } from "../../core/settings.js";
import { topic } from "./check.js";
import type { DoctorCheck } from "./schemas.js";

/** Whether each client that has no plugin lists the MCP server, and could start it. */
export async function checkMcp({ env }: Settings): Promise<DoctorCheck[]> {
  const mcp = topic("mcp");
  const checks: DoctorCheck[] = [];
  for (const [name, client] of Object.entries(MCP_CLIENTS)) {
    const install = `\`backtrail install ${name}\``;
    const wasInstalled = existsSync(join(dataDirectory(env), "plugin", `in-${name}`));
    for (const settings of presentSettings(client, env)) {
      try {
        const listed = await listedServers(client, settings.files);
        checks.push(...listed.map((server) => checkServer(name, server, env)));
        if (listed.length > 0) continue;
        const absent = `${name}: the MCP server is not in ${fileToEdit(settings)}`;
        // History is read all the same, so it is no fault that someone has an editor and has not connected it.
        checks.push(
          wasInstalled
            ? mcp.warning(absent, `Run ${install} again.`)
            : mcp.ok(`${absent}; ${install} adds it`),
        );
      } catch (error) {
        checks.push(mcp.warning(`${name}: ${(error as Error).message}`, `Correct that, and run ${install}.`));
      }
    }
  }
  return checks;
}

function checkServer(name: string, { file, entry, words, script }: ListedServer, env: Env): DoctorCheck {
  const mcp = topic("mcp");
  const server = `${name}: ${script ? "the MCP server" : 'your own server "backtrail"'}`;
  if (entry.enabled === false || entry.disabled === true) return mcp.ok(`${server} is turned off in ${file}`);
  const install = `\`backtrail install ${name}\``;
  const remedy = script ? `Run ${install} again.` : `Correct that entry, or delete it and run ${install}.`;
  const gone = words.find((word) => (word === script || isAbsolute(word)) && !existsSync(word));
  if (gone) return mcp.warning(`${server} in ${file} needs ${gone}, which is not there`, remedy);
  if (script && script !== serverScript(env))
    return mcp.warning(`${server} in ${file} is that of another data folder: ${script}`, remedy);
  if (words[0] === "node" && !findProgram("node", env, WINDOWS_PROGRAMS))
    return mcp.warning(`${server} in ${file} needs node, which is not on PATH`, "Put node on PATH.");
  return mcp.ok(`${server} is in ${file}`);
}
