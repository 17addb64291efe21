import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { serve } from "./serve.js";

/** A folder that lasts for the current test. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "backtrail-semantic-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server that lasts for the current test. */
export async function temporaryServer(handle) {
  const server = await serve(handle);
  onTestFinished(server.stop);
  return server;
}
