import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { Home } from "../../../memory/test/support/home.js";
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

export { CLIENTS, type Client, type Step } from "./dialects.js";

/** The npm prefix that holds private copies of the three clients. `.ci/tools.sh` makes it. */
const PREFIX = process.env.BACKTRAIL_TEST_CLIENTS;
const ISOLATE = fileURLToPath(new URL("isolate.mjs", import.meta.url));
const BIN = fileURLToPath(new URL("../../../cli/dist/bin.js", import.meta.url));
const HANG_MS = 150_000;

/** For `describe.skipIf(!hasClients)`. */
export const hasClients = Boolean(PREFIX) && process.platform === "linux";

/** A temporary home in which the real clients run against a scripted model, with only loopback reachable. */
export class Sandbox extends Home {
  /** Where commands run by default. */
  readonly project = this.at("shop");

  constructor() {
    super();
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
        PATH: `${join(PREFIX, "node_modules/.bin")}:${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`,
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
    { resume, args = [], ...options }: { resume?: string; args?: string[]; cwd?: string; env?: object } = {},
  ): Promise<Heard & { stdout: string }> {
    const left = [...steps];
    const socket = this.at(`tmp/${randomBytes(4).toString("hex")}.sock`);
    let last: Heard | undefined;
    const model = await serveModel(socket, (heard) => {
      last = heard;
      return moveOf(client, left.shift() ?? { say: "Done." }, heard);
    });
    const command = [...DIALECTS[client].command(prompt, resume), ...args];
    const stdout = await this.printed(command, { ...options, socket }).finally(model.stop);
    expect(last, `${client} never called the model: ${stdout}`).toBeDefined();
    expect(left, `${client} stopped before these steps`).toEqual([]);
    return { ...last, stdout };
  }

  override async dispose() {
    // A hook's detached refresh may still be writing.
    rmSync(this.path, { recursive: true, force: true, maxRetries: 10, retryDelay: 200 });
    await super.dispose();
  }
}

/** A sandbox that lasts as long as the running test. */
export function temporarySandbox() {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
