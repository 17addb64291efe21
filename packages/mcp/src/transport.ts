import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const LAST_REPLIES_MS = 5000;
const POLL_MS = 10;

/**
 * The SDK's transport drops what it is working on when stdin ends. This one first answers, so that a script can
 * pipe requests in.
 */
export class PatientTransport extends StdioServerTransport {
  /** Settles when the connection is over, whichever side ended it. */
  readonly ended: Promise<void>;
  readonly #input: PassThrough;
  readonly #unanswered = new Set<unknown>();
  #end = () => {};

  constructor() {
    const input = new PassThrough();
    super(input, process.stdout);
    this.#input = input;
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  override async start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      // A subscription is answered only when it ends.
      if ("method" in message && message.method !== "subscriptions/listen") {
        if ("id" in message) this.#unanswered.add(message.id);
        if (message.method === "notifications/cancelled") this.#unanswered.delete(message.params?.requestId);
      }
      deliver?.(message);
    };
    await super.start();
    const finish = () => void this.#finish();
    process.stdin.on("end", finish).on("error", finish).pipe(this.#input, { end: false });
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.#unanswered.delete(message.id);
  }

  override async close(): Promise<void> {
    process.stdin.destroy();
    this.#unanswered.clear();
    await super.close();
    this.#end();
  }

  async #finish(): Promise<void> {
    const deadline = Date.now() + LAST_REPLIES_MS;
    do await sleep(POLL_MS);
    while (this.#unanswered.size > 0 && Date.now() < deadline);
    await this.close();
  }
}
