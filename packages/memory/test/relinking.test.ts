import { temporaryHome } from "@backtrail/testing/home";
import { sessionsWith } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const note = (summary) => ({ event_id: summary, type: "note", timestamp: "2026-01-01T00:00:00Z", summary });

test("indexing goes on after it has deleted and relinked what it held", async () => {
  const parent = claude("parent").turn("wombat");
  const fork = parent.fork("fork").turn("numbat");
  const home = temporaryHome(fork).write(".backtrail/events/own.jsonl", [note("kestrel"), note("osprey")]);
  const memory = await home.refreshed();
  home.save(parent, fork.turn("quokka")).write(".backtrail/events/own.jsonl", [note("osprey")]);
  await memory.refresh();
  const found = await Promise.all(["wombat", "quokka", "kestrel"].map((word) => sessionsWith(memory, word)));
  expect(found).toEqual([["parent"], ["fork"], []]);
});
