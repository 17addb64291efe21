import { spawn } from "node:child_process";
import { findProgram } from "@backtrail/schema/files";
import { openOutput } from "./output.js";

/** Hands a URL to `BROWSER` or to the system's opener. */
export function openInBrowser(url: string, env: NodeJS.ProcessEnv): void {
  const { program, args, input } = openerOf(url, env);
  const warn = () =>
    openOutput(2).write(`backtrail: ${program} could not open a browser. Open the URL yourself.\n`);
  const path = findProgram(program, env);
  if (!path) return void warn();
  const opener = spawn(path, args, {
    env,
    stdio: [input ? "pipe" : "ignore", "ignore", "ignore"],
    detached: true,
  });
  opener.on("error", warn).on("exit", (status) => status && warn());
  opener.stdin?.on("error", warn).end(input);
  opener.unref();
}

function openerOf(url: string, env: NodeJS.ProcessEnv): { program: string; args: string[]; input?: string } {
  if (env.BROWSER) return { program: env.BROWSER, args: [url] };
  // Other users could read the arguments of `open`, but not a script on standard input.
  if (process.platform === "darwin")
    return { program: "osascript", args: [], input: `open location ${JSON.stringify(url)}\n` };
  if (process.platform === "win32" || env.WSL_DISTRO_NAME)
    return { program: "rundll32.exe", args: ["url.dll,FileProtocolHandler", url] };
  return { program: "xdg-open", args: [url] };
}
