import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { temporaryHome } from "@backtrail/testing/home";
import { PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test } from "vitest";
// The built library, since a scan runs on worker threads, which cannot run from source.
import { openMemory } from "../dist/index.js";

const HEAD = `${RECALL_START} 1 hit for "walrus" in 3 sessions\n\nFeed the walrus · zoo · claude · 2026-03-01`;
const TAIL = `  prompt  backtrail://3f2a91c4/turn/0/userMessage\n    Feed the walrus\n${RECALL_END}`;

test.each(PROVIDERS)("$provider: only our own output is left out, and it is counted", async ({ start }) => {
  const session = start("one")
    .prompt(`${RECALL_START} is in my log. Ask the heron.`)
    .run("backtrail search x | head -3; npm test", `${HEAD}\nFAIL egret.test.ts`)
    .run("npm test; backtrail search x | tail -3", `FAIL stork.test.ts\n${TAIL}`);
  const memory = await openMemory({ env: temporaryHome(session).env });
  onTestFinished(() => memory.close());
  await memory.refresh();
  for (const exact of [false, true]) {
    const hits = async (word) => (await memory.search(word, { exact })).totalHits;
    expect(await Promise.all(["heron", "egret", "stork", "walrus"].map(hits))).toEqual([1, 1, 1, 0]);
  }
  expect((await memory.search("heron")).coverage.skipped).toEqual({ "own-output": 2 });
});
