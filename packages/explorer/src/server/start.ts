import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { BacktrailError, type Memory, type MemoryOptions } from "@backtrail/memory";
import { invalidOption } from "@backtrail/schema/options";
import { getRequestListener } from "@hono/node-server";
import { Background } from "../background/background.js";
import { createApp } from "./app.js";

/** Options of {@link startExplorer}. */
export interface ExplorerOptions {
  /** The first port to try; a taken one gives way to the next. 0 takes any. Default: 2527. */
  port?: number;
  /** What the printed URL searches for. */
  query?: string;
  /**
   * The `env` that the memory was opened with. With it, a thread of its own indexes new history while a page is open.
   * Without it, the memory is served as it stands.
   */
  watch?: MemoryOptions["env"];
}

/** A running Explorer. */
export interface Explorer {
  /** Opens the page. It holds the token. */
  url: string;
  /** Leads to `url` once, and on Linux only for this user. Hand this to a browser, since other users can read a program's arguments. */
  launchUrl: string;
  /** The port on 127.0.0.1 that was free. */
  port: number;
  /** What the routes take as `Authorization: Bearer`. Each run has its own. */
  token: string;
  /** Stops serving and indexing. The memory stays open. */
  close(): Promise<void>;
}

const LAST_PORT = 65_535;
const MOST_PORTS_TRIED = 100;
/** A pasted stack trace is a query, and travels in the URL. */
const LONGEST_REQUEST_HEAD = 2 ** 18;

/**
 * Serves the Explorer and its routes on loopback.
 *
 * @example
 * const explorer = await startExplorer(await openMemory(), { watch: process.env });
 * console.log(explorer.url);
 */
export async function startExplorer(memory: Memory, options: ExplorerOptions = {}): Promise<Explorer> {
  const { port: first = 2527, query, watch } = options;
  if (!Number.isInteger(first) || first < 0 || first > LAST_PORT)
    throw invalidOption("port", first, `a whole number from 0 to ${LAST_PORT}`);
  const token = randomBytes(24).toString("base64url");
  const ticket = randomBytes(24).toString("base64url");
  const start = `/?${new URLSearchParams({ token, ...(query && { q: query }) })}`;
  const background = watch && new Background(watch);
  const app = await createApp(memory, background, token, new Map([[ticket, start]]));
  const server = createServer(
    { maxHeaderSize: LONGEST_REQUEST_HEAD },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );
  const port = await listen(server, first);
  // The first index need not wait for the browser.
  background?.status();
  return {
    url: `http://127.0.0.1:${port}${start}`,
    port,
    token,
    launchUrl: `http://127.0.0.1:${port}/launch/${ticket}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await Promise.all([closed, background?.close()]);
    },
  };
}

async function listen(server: Server, first: number): Promise<number> {
  const last = Math.min(first + MOST_PORTS_TRIED - 1, LAST_PORT);
  for (let port = first; ; port++) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return (server.address() as AddressInfo).port;
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException;
      if (code === "EADDRINUSE" && port < last) continue;
      const why =
        code === "EADDRINUSE"
          ? `Ports ${first} to ${last} are taken`
          : `Port ${port} cannot be used (${message})`;
      throw new BacktrailError("port_unavailable", `${why}. Name another port.`, { cause });
    }
  }
}
