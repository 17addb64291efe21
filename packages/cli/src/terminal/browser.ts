import { spawn } from "node:child_process";
import { findProgram } from "@backtrail/schema/files";
import { openOutput } from "./output.js";

/** Hands a URL to `BROWSER` or to the system's opener. */
export function openInBrowser(url: string, env: NodeJS.ProcessEnv): void {
  const [program, ...args] = openerOf(env);
  const warn = () =>
    openOutput(2).write(`backtrail: ${program} could not open a browser. Open the URL yourself.\n`);
  const path = findProgram(program, env);
  if (!path) return void warn();
  spawn(path, [...args, url], { env, stdio: "ignore", detached: true })
    .on("error", warn)
    .on("exit", (status) => status && warn())
    .unref();
}

function openerOf(env: NodeJS.ProcessEnv): [program: string, ...args: string[]] {
  if (env.BROWSER) return [env.BROWSER];
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32" || env.WSL_DISTRO_NAME)
    return ["rundll32.exe", "url.dll,FileProtocolHandler"];
  return ["xdg-open"];
}
