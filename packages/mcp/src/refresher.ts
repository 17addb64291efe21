import { type ChildProcess, fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Memory, Progress } from "@backtrail/memory";
import { counted, size } from "@backtrail/memory/operations";
import type { Env } from "@backtrail/schema/log";
import { childEnvironment } from "@backtrail/schema/log";
import type { IndexerMessage } from "./indexer.js";

/** How long a call waits for indexing before it answers from what there is. */
const PATIENCE_MS = 3000;
/** Indexing starts unasked, but not while the client's session-start hook needs the index to itself. */
const START_DELAY_MS = 8000;
const POLL_MS = 50;
/** More new history than this is indexed in a child process. Indexing less takes about as long as starting one. */
const MOST_BYTES_HERE = 4 * 2 ** 20;

/** Keeps the index up to date without ever keeping a call waiting for long. */
export class Refresher {
  readonly #env: Env;
  readonly #firstStart: NodeJS.Timeout;
  #child: ChildProcess | undefined;
  #progress: Progress | undefined;
  #warnings: string[] = [];
  #isClosed = false;
  /** False once the child has failed, or could only index in its own memory. The work is then done here. */
  #canDelegate = true;

  constructor(env: Env) {
    this.#env = env;
    this.#firstStart = setTimeout(() => this.#startInBackground(), START_DELAY_MS).unref();
  }

  /** Refreshes in a child process, which ends with this one. */
  #startInBackground(): void {
    if (this.#child || this.#isClosed) return;
    const child = fork(new URL("./indexer.js", import.meta.url), {
      env: childEnvironment(this.#env),
      execArgv: process.execArgv.filter((flag) => flag === "--disable-wasm-trap-handler"),
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#canDelegate = false;
    const forget = () => {
      if (this.#child === child) [this.#child, this.#progress] = [undefined, undefined];
    };
    this.#child = child.on("error", forget).on("close", forget);
    child.on("message", (report: IndexerMessage) => {
      if ("progress" in report) this.#progress = report.progress;
      else [this.#warnings, this.#canDelegate] = [report.warnings, report.isSaved];
    });
  }

  /** Takes in what is new, as far as time allows. Returns sentences on whatever an answer will lack. */
  async catchUp(memory: Memory): Promise<string[]> {
    clearTimeout(this.#firstStart);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const notices = this.#child ? undefined : await this.#refreshHere(memory);
      if (notices) return [...new Set([...this.#warnings.splice(0), ...notices])].slice(0, 5);
    }
    const { indexedSessions, sourceBytes } = await memory.indexStats();
    const left = this.#progress ? `, with ${size(this.#progress.total - this.#progress.done)} to go` : "";
    return [
      `Indexing is still under way, newest sessions first. This answer covers ${counted(indexedSessions, "session")} (${size(sourceBytes)}) so far${left}. Ask again later for the rest.`,
    ];
  }

  close(): void {
    this.#isClosed = true;
    this.#child?.kill();
  }

  /** Refreshes in this process, and returns the warnings. It returns undefined when another process is indexing. */
  async #refreshHere(memory: Memory): Promise<string[] | undefined> {
    const tooMuch = new AbortController();
    try {
      const { status, warnings } = await memory.refresh({
        signal: tooMuch.signal,
        onProgress: ({ total }) => void (total > MOST_BYTES_HERE && this.#canDelegate && tooMuch.abort()),
      });
      if (status === "readOnly")
        return ["The data folder is read-only here, so the newest history is missing."];
      return status === "busy" ? undefined : warnings;
    } catch (error) {
      if (!tooMuch.signal.aborted) throw error;
      this.#startInBackground();
      return undefined;
    }
  }
}
