import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { hasClients, temporarySandbox } from "./sandbox.js";

describe.skipIf(!hasClients)("the wiki's skills in Claude Code", () => {
  test("wiki-ingest writes a cited page, from which wiki-query answers", { timeout: 240_000 }, async () => {
    const box = temporarySandbox();
    box.save(
      claude("aaaaaaaa-1").turn(
        "Why do exports time out?",
        "The zebrafinch proxy closes connections after 30 seconds.",
      ),
    );
    await box.backtrail("install", "claude");

    // The model knows of the unit, the cursor and the ref only what the tools have told it.
    const told = ({ results }, pattern: RegExp) => pattern.exec(results.at(-1))[1];
    const write = (ref: (heard) => string) => (heard) => {
      const digest = { results: heard.results.filter((text) => text.includes("\ncursor: ")) };
      const overview = {
        text: "The zebrafinch proxy ends a connection after 30 seconds.",
        refs: [ref(digest)],
      };
      const [unit, cursor] = [told(digest, /unit: (\S+)/), told(digest, /cursor: (\S+)/)];
      return {
        mcp: "wiki_apply",
        args: { unit, cursor, operations: [{ type: "topic", name: "Export timeouts", overview }] },
      };
    };
    const ingest = await box.ask("claude", "/backtrail:wiki-ingest", [
      { mcp: "wiki_pending", args: {} },
      (heard) => ({ mcp: "wiki_read", args: { unit: told(heard, /1 pending unit\n(\S+)/) } }),
      write(() => "backtrail://aaaaaaaa/turn/7/assistantMessage"),
      write((digest) => told(digest, /reply · (\S+)/)),
    ]);
    expect(ingest.seen).toContain("# Ingest into the wiki");
    expect(ingest.results[0]).toContain("A CLAIM is");
    expect(ingest.results[2]).toContain("does not resolve");
    expect(ingest.results[3]).toContain("created  topics/export-timeouts.md");
    expect(await box.backtrail("wiki", "pending")).toContain("No pending content");
    expect(await box.backtrail("wiki", "check")).toContain("No faults");

    const query = await box.ask("claude", "What does the wiki say of the proxy?", [
      { skill: "wiki-query" },
      { mcp: "wiki_query", args: { question: "zebrafinch proxy connection" } },
      { mcp: "wiki_show", args: { name: "Export timeouts" } },
    ]);
    expect(query.seen).toContain("only from the passages returned");
    expect(query.results.at(-2)).toMatch(
      /after 30 seconds.*backtrail:\/\/aaaaaaaa-1\/turn\/0.*Sources\n- topics\/export-timeouts\.md/s,
    );
    expect(query.results.at(-1)).toContain("> Source: [2026-03-01 claude:aaaaaaaa-1]");
  });
});
