import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { expect, test } from "vitest";
import { machineOf, readEvents } from "../src/log/index.js";
import { scratchHome } from "./scratch.js";

const WRITERS = 12;

/** Bundles the writer as a hook would be, but with zod left outside and so out of reach. */
async function bundleWriter(outDir) {
  await build({
    config: false,
    silent: true,
    entry: [fileURLToPath(new URL("fixtures/writer.ts", import.meta.url))],
    outDir,
    format: "esm",
    target: "node20",
    external: [/^zod/],
    noExternal: [/^@backtrail/],
    outExtension: () => ({ js: ".mjs" }),
    esbuildOptions(options) {
      options.conditions = ["backtrail-source"];
    },
  });
  return join(outDir, "writer.mjs");
}

test.each([
  ["a new folder", () => {}],
  [
    "a folder from another host",
    ({ write }) => write("machine.json", '{"version":1,"id":"old","label":"?"}'),
  ],
  ["a torn file", ({ env, write }) => write(`events/${machineOf(env).id}/2026-03.jsonl`, '{"type":"cus'), 1],
])(
  "processes that start together on %s agree on the machine and lose nothing",
  async (_, prepare, torn = 0) => {
    const scratch = scratchHome();
    const { env, home, data } = scratch;
    prepare(scratch);
    const script = await bundleWriter(join(home, "bundle"));
    const writers = Array.from({ length: WRITERS }, () =>
      spawn(process.execPath, [script], { env, stdio: ["pipe", "pipe", "inherit"] }),
    );
    const exits = Promise.all(writers.map((writer) => once(writer, "exit")));
    await Promise.race([Promise.all(writers.map((writer) => once(writer.stdout, "data"))), exits]);
    for (const writer of writers) writer.stdin.end();
    expect((await exits).map(([code]) => code)).toEqual(Array(WRITERS).fill(0));

    const summaries = [];
    let skipped = 0;
    for await (const event of readEvents({ env, onSkip: () => skipped++ })) {
      expect(event.body.length).toBe(5 * 4 ** Number(event.summary.at(-1)));
      summaries.push(event.summary);
    }
    expect([summaries.length, new Set(summaries).size, skipped]).toEqual([WRITERS * 10, WRITERS * 10, torn]);
    expect(readdirSync(join(data, "events"))).toEqual([machineOf(env).id]);
    expect(readdirSync(data).sort()).toEqual(["events", "machine.json"]);
  },
);
