import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { claudeAdapter, codexAdapter, copilotAdapter, discover, readTranscript } from "../src/index.js";

const fixtures = fileURLToPath(new URL("fixtures", import.meta.url));

test.each([
  { adapter: claudeAdapter, corpus: "claude-code", id: "38c2f74e", trigger: "manual" },
  { adapter: claudeAdapter, corpus: "claude-code", id: "b811f173", trigger: "auto" },
  { adapter: copilotAdapter, corpus: "copilot", id: "396dfe0c", trigger: "manual" },
  { adapter: codexAdapter, corpus: "codex", id: "01a2abb4-493c", trigger: undefined },
])("a summary of $corpus has the trigger $trigger", ({ adapter, corpus, id, trigger }) => {
  const summaries = [...discover(adapter, join(fixtures, corpus, "home"))]
    .filter(({ stream }) => stream.sessionId.startsWith(id))
    .flatMap((source) => [...readTranscript(adapter, source)])
    .filter((event) => event.part?.type === "summary");
  expect(summaries.map((event) => event.trigger)).toEqual([trigger]);
});
