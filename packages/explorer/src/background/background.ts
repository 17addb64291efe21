import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { BacktrailError, type MemoryOptions } from "@backtrail/memory";
import { failureBody } from "../api/failure.js";
import type { Refreshed, ThreadMessage, ThreadTask } from "./thread.js";

/** What `GET /api/status` returns. */
export interface Status {
  /** Rises whenever history may have changed. */
  revision: number;
  /** False until the first refresh has ended. */
  ready: boolean;
  /** How many bytes a long refresh has read, and of how many. */
  progress: { done: number; total: number } | null;
  /** Another process is indexing. */
  busy: boolean;
  /** Why the latest refresh failed. */
  error: string | null;
  /** What the latest refresh that found anything had to leave out. */
  warnings: string[];
}

/** The status of a history that is served as it stands. */
export const STILL: Status = {
  revision: 0,
  ready: true,
  progress: null,
  busy: false,
  error: null,
  warnings: [],
};

const LEAST_PAUSE_MS = 800;
/** The index commits about this often while it is built. */
const COMMIT_MS = 3000;

/** Runs the thread that writes, which starts with the first task. */
export class Background {
  readonly #env: MemoryOptions["env"];
  readonly #status: Status = { ...STILL, ready: false };
  readonly #waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  #thread: Worker | undefined;
  #running: Promise<void> | undefined;
  #isClosed = false;
  #dueAt = 0;
  #revisedAt = 0;
  #fingerprint = "";

  constructor(env: MemoryOptions["env"]) {
    this.#env = { ...env };
  }

  /** Reports the status, and starts a refresh if one is due. Nothing is indexed while nobody asks. */
  status(): Status {
    if (Date.now() >= this.#dueAt) void this.#refresh();
    return this.#status;
  }

  /**
   * Takes in the history that has been written by now.
   *
   * @returns The status if that did not end within `patienceMs`, or could not be done. Otherwise undefined.
   */
  async catchUp(patienceMs: number): Promise<Status | undefined> {
    const status = this.#status;
    if (patienceMs > 0) {
      // A refresh that is under way may have passed a file before it was written.
      const refreshed = Promise.resolve(this.#running).then(() => this.#refresh());
      const isLate = await Promise.race([refreshed, setTimeout(patienceMs, true, { ref: false })]);
      if (isLate) return status;
    }
    return !status.ready || status.progress || status.busy || status.error ? status : undefined;
  }

  perform(task: ThreadTask): Promise<unknown> {
    if (this.#isClosed) return Promise.reject(new Error("The Explorer has stopped."));
    this.#thread ??= new Worker(new URL("./explorer-thread.js", import.meta.url), { workerData: this.#env })
      .on("message", (report: ThreadMessage) => this.#receive(report))
      .on("error", (error: Error) => {
        this.#thread = undefined;
        for (const { reject } of this.#waiting.splice(0)) reject(error);
      });
    this.#thread.postMessage(task);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** The thread is asked to end, since terminating it inside a call to SQLite would abort the process. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const thread = this.#thread;
    this.#thread = undefined;
    thread?.postMessage("close");
    if (thread) await new Promise((resolve) => thread.once("exit", resolve));
  }

  /** Starts a refresh, or joins the one that is running. */
  #refresh(): Promise<void> {
    this.#running ??= this.#runRefresh().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #runRefresh(): Promise<void> {
    try {
      const { fingerprint, isBusy, warnings } = (await this.perform({ name: "refresh" })) as Refreshed;
      Object.assign(this.#status, { busy: isBusy, error: null });
      if (fingerprint === this.#fingerprint) return;
      this.#fingerprint = fingerprint;
      this.#status.warnings = warnings;
      this.#revise();
    } catch (error) {
      this.#status.error = failureBody(error).error;
    } finally {
      Object.assign(this.#status, { ready: true, progress: null });
      this.#dueAt = Date.now() + LEAST_PAUSE_MS;
    }
  }

  #receive(report: ThreadMessage): void {
    if ("value" in report) this.#waiting.shift()?.resolve(report.value);
    else if ("failure" in report)
      this.#waiting.shift()?.reject(new BacktrailError(report.failure.code, report.failure.error));
    else {
      this.#status.progress = report.progress;
      if (Date.now() - this.#revisedAt > COMMIT_MS) this.#revise();
    }
  }

  #revise(): void {
    this.#status.revision++;
    this.#revisedAt = Date.now();
  }
}
