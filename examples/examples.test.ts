import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, onTestFinished, test } from "vitest";
import { startFakeEmbedder } from "../packages/bench/src/vectors/fake-embedder.js";

const root = fileURLToPath(new URL("..", import.meta.url));

/** A home with real transcripts of each client, in which the built packages can be imported. */
function makeHome() {
  const home = temporaryFolder();
  const clients = { "claude-code": ".claude", codex: ".codex", copilot: ".copilot" };
  for (const [client, folder] of Object.entries(clients))
    cpSync(join(root, "packages/adapters/test/fixtures", client, "home"), join(home, folder), {
      recursive: true,
    });
  symlinkSync(join(root, "node_modules"), join(home, "node_modules"), "junction");
  return home;
}

function run(home, ...args) {
  return promisify(execFile)(process.execPath, args, { cwd: home, env: { HOME: home, USERPROFILE: home } });
}

/** Each example's arguments, and what it then prints. */
const EXAMPLES = {
  "causal-graph-alone.mjs": {
    args: [],
    prints: [/--informed_by--> Crumb is dense/, /--supersedes--> Proof the loaves/],
  },
  "activity-alone.mjs": {
    args: [],
    prints: [/^ {2}changed \S+/m, /^ {2}failed {2}.+/m, /^ {2}commit {2}\w+/m],
  },
  "archive-alone.mjs": { args: ["kept"], prints: [/^Kept [1-9]\d* files in \d+ KB\. Damaged: 0\.$/m] },
  "adapters-alone.mjs": {
    args: [],
    prints: [/^claude .* \/home\/dev\/shop-api$/m, /^codex /m, /^copilot /m, /^ +commit \w+/m],
  },
  "rank-your-documents.mjs": { args: [], prints: [/^auth_provider\n.* auth\.md /m, /^缓存\n.* cache\.md /m] },
  "search.mjs": {
    args: ["zebrafinch"],
    prints: [/^ {2}prompt: .*zebrafinch/m, /^Its turn began: .*zebrafinch/m],
  },
  "shopping-baskets.mjs": { args: [], prints: [/^gin \+ tonic: 4 baskets/m, /^pasta \+ tomatoes: /m] },
  "wiki-from-notes.mjs": {
    args: [],
    prints: [
      /^Ingested .*2026-03-04-retry-budget\.md/m,
      /^Pending now: 0$/m,
      /^topics\/retry-budget\.md: .*three retries/m,
      /^Faults: 0$/m,
    ],
  },
};

test.each(readdirSync(join(root, "examples")).filter((name) => name.endsWith(".mjs")))(
  "%s runs",
  async (name) => {
    expect(Object.keys(EXAMPLES)).toContain(name);
    const { stdout, stderr } = await run(makeHome(), join(root, "examples", name), ...EXAMPLES[name].args);
    for (const pattern of EXAMPLES[name].prints) expect(stdout).toMatch(pattern);
    expect(stderr).toBe("");
  },
);

const libraries = readdirSync(join(root, "packages")).filter((folder) => {
  const { private: isPrivate, exports } = JSON.parse(
    readFileSync(join(root, "packages", folder, "package.json"), "utf8"),
  );
  return exports && !isPrivate;
});

/** A `js` block, and the `text` block below it that shows what it prints, if there is one. */
const README_EXAMPLE = /^```js\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms;

/** A README lays output out as it likes, and puts `[...]` for what varies or is left out. */
function patternOf(shown: string) {
  const pieces = withoutSpace(shown).split("[...]");
  return new RegExp(`^${pieces.map((piece) => piece.replace(/[^\w]/g, "\\$&")).join(".*")}$`);
}
const withoutSpace = (text: string) => text.replace(/\s/g, "");

test.each(libraries)("the examples in the README of %s run, and print what it shows", async (folder) => {
  const readme = readFileSync(join(root, "packages", folder, "README.md"), "utf8");
  const examples = [...readme.matchAll(README_EXAMPLE)];
  expect(examples.length).toBeGreaterThan(0);
  const embedder = await startFakeEmbedder(8);
  onTestFinished(embedder.stop);
  for (const [, code, shown] of examples) {
    const home = makeHome();
    // Never the model server that a developer may have running.
    writeFileSync(join(home, "example.mjs"), code.replaceAll(/http:\/\/localhost:\d+\/v1/g, embedder.url));
    const { stdout, stderr } = await run(home, "example.mjs");
    expect(stderr, code).toBe("");
    if (shown) expect(withoutSpace(stdout), stdout).toMatch(patternOf(shown));
    if (/^\s*console\.log\(/m.test(code)) expect(stdout, code).not.toBe("");
  }
});
