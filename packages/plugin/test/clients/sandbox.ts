import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { dataDirectory } from "@backtrail/schema/log";
import { Home } from "@backtrail/testing/home";
import { expect, onTestFinished, vi } from "vitest";
import {
  CLIENT_VARIABLES,
  type Client,
  CODEX_CONFIG,
  DIALECTS,
  moveOf,
  PORT,
  type Step,
} from "./dialects.js";
import { type Heard, serveModel } from "./model.js";

export { CLIENTS, type Client, OTHER_CLIENTS, type Step, skillFolder } from "./dialects.js";

/** The npm prefixes that hold private copies of the clients. `.ci/tools.sh` makes them. */
const PREFIX = process.env.BACKTRAIL_TEST_CLIENTS;
const OTHER_PREFIX = process.env.BACKTRAIL_TEST_OTHER_CLIENTS;
const PROGRAMS = [PREFIX, OTHER_PREFIX].filter(Boolean).map((prefix) => join(prefix, "node_modules/.bin"));
const ISOLATE = fileURLToPath(new URL("isolate.mjs", import.meta.url));
const BIN = fileURLToPath(new URL("../../../cli/dist/bin.js", import.meta.url));
const HANG_MS = 150_000;

/** For `describe.skipIf(!hasClients)`. */
export const hasClients = Boolean(PREFIX) && process.platform === "linux";
export const hasOtherClients = Boolean(OTHER_PREFIX) && process.platform === "linux";

interface AskOptions {
  /** The id of the session to carry on. */
  resume?: string;
  /** Further arguments for the client. */
  args?: string[];
  /** The model waits until it has been told this, as it must for a server that starts in the background. */
  waitFor?: string;
  /** In place of the usual way to start it. */
  command?: string[];
  cwd?: string;
  env?: object;
}

/** A temporary home in which the real clients run against a scripted model, with only loopback reachable. */
export class Sandbox extends Home {
  /** Where commands run by default. */
  readonly project = this.at("shop");

  constructor() {
    // Other tests keep their homes in /dev/shm, which Codex hides from the commands that it runs.
    super("/tmp");
    this.write(".codex/config.toml", CODEX_CONFIG);
    this.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n");
    for (const folder of [this.project, this.at("tmp")]) mkdirSync(folder);
  }

  /** Runs any command, with the clients on its PATH and none of this process's variables. */
  async run(command: string[], { cwd = this.project, env = {}, socket = this.at("no-model") } = {}) {
    const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
    const child = spawn("unshare", [...namespace, process.execPath, ISOLATE, `${PORT}`, socket, ...command], {
      cwd,
      env: {
        ...this.env,
        ...CLIENT_VARIABLES,
        PATH: `${PROGRAMS.join(":")}:${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`,
        // Codex will not set itself up in a home that lies below the temporary folder.
        TMPDIR: this.at("tmp"),
        CLAUDE_CODE_TMPDIR: this.at("tmp"),
        LANG: "C.UTF-8",
        SHELL: "/bin/bash",
        TZ: "UTC",
        ...env,
      },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: HANG_MS,
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  /** What a command prints. It must succeed. */
  async printed(command: string[], options = {}) {
    const { status, stdout, stderr } = await this.run(command, options);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  /** What the built CLI prints. It must succeed. */
  backtrail(...args: string[]) {
    return this.printed([process.execPath, BIN, ...args]);
  }

  /**
   * Gives a client one prompt. The model plays the steps, one for each request, and then says "Done.".
   *
   * @returns What the model was sent last, which includes the result of every step.
   */
  async ask(
    client: Client,
    prompt: string,
    steps: Step[] = [],
    {
      resume,
      args = [],
      waitFor = "",
      command = DIALECTS[client].command(prompt, resume),
      ...options
    }: AskOptions = {},
  ): Promise<Heard & { stdout: string }> {
    const left = [...steps];
    const socket = this.at(`tmp/${randomBytes(4).toString("hex")}.sock`);
    let last: Heard | undefined;
    const model = await serveModel(socket, (heard) => {
      last = heard;
      if (!heard.seen.includes(waitFor)) return moveOf(client, { shell: "sleep 1" }, heard);
      return moveOf(client, left.shift() ?? { say: "Done." }, heard);
    });
    const stdout = await this.printed([...command, ...args], { ...options, socket }).finally(model.stop);
    expect(last, `${client} never called the model: ${stdout}`).toBeDefined();
    expect(left, `${client} stopped before these steps`).toEqual([]);
    return { ...last, stdout };
  }

  /** Waits for the detached refresh that a hook may have started. */
  async settled() {
    const lock = join(dataDirectory(this.env), "state/hooks/refresh.pid");
    await vi.waitUntil(() => !existsSync(lock), { timeout: 60_000 });
  }

  override async dispose() {
    await this.settled();
    await super.dispose();
  }
}

/** A sandbox that lasts as long as the running test. */
export function temporarySandbox() {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
