import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CONCEPTS } from "./concepts.js";
import { serve } from "./serve.js";
import { tinyGguf } from "./tiny-gguf.js";

/** The path of `llama-server`, or `undefined` if tests that need it should be skipped. */
export const llamaServerPath =
  process.env.BACKTRAIL_TEST_LLAMA_SERVER ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "llama-server"))
    .find((path) => existsSync(path));

/** Starts the real `llama-server --embeddings` on loopback, with a tiny model that knows some synonyms. */
export async function startLlamaServer({ concepts = CONCEPTS, contextLength = 512, apiKey = "" } = {}) {
  const home = mkdtempSync(join(tmpdir(), "backtrail-llama-"));
  const { bytes, dimensions } = tinyGguf(concepts, contextLength);
  writeFileSync(join(home, "tiny.gguf"), bytes);
  const spare = await serve(() => "drop");
  await spare.stop();
  const flags = `--embeddings --model tiny.gguf --host 127.0.0.1 --port ${new URL(spare.url).port} --threads 1 --parallel 1`;
  const child = spawn(llamaServerPath, [...flags.split(" "), ...(apiKey ? ["--api-key", apiKey] : [])], {
    cwd: home,
    env: { HOME: home },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  const closed = once(child, "close").catch((error) => {
    log += error.message;
  });
  async function stop() {
    child.kill("SIGKILL");
    await closed;
    rmSync(home, { recursive: true, force: true });
  }

  const deadline = Date.now() + 120_000;
  while (!(await fetch(`${spare.url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start:\n${log}`);
    }
    await sleep(100);
  }
  return { url: `${spare.url}/v1`, model: "tiny", dimensions, stop };
}
