import { execFile } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";
import { conformanceCases } from "../packages/adapters/src/conformance/index.js";
import notebook from "./adapter/notebook.mjs";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

for (const { name, run } of conformanceCases(notebook, at("adapter/sample"))) test(name, run);

test("the built CLI loads it from config.json, in its worker threads too", async () => {
  const home = temporaryHome().configure({ adapters: [at("adapter/notebook.mjs")] });
  cpSync(at("adapter/sample"), home.at(".notebook"), { recursive: true });
  // Enough bytes for indexing to use workers. --exact always does.
  const padded = JSON.stringify({ from: "agent", text: "Still proofing.", padding: " ".repeat(2 ** 20) });
  appendFileSync(home.at(".notebook/monday.jsonl"), `${padded}\n`.repeat(13));
  for (const flags of [[], ["--exact"], ["--provider", "notebook"]]) {
    const args = [at("../packages/cli/dist/bin.js"), "search", "sourdough", "--json", ...flags];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      env: { ...home.env, USERPROFILE: home.path },
    });
    expect(JSON.parse(stdout).results).toMatchObject([
      { provider: "notebook", project: "bakery", hits: [{ kind: "prompt" }] },
    ]);
  }
});
