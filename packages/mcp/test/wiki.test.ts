import { temporaryHome } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { expect, onTestFinished, test } from "vitest";

test("the tools ingest a note, answer from it, and show it in search", async () => {
  const home = temporaryHome().write("notes/proxy.md", "# Proxy\n\nThe proxy closes idle connections.\n");
  const server = await connect(home);
  onTestFinished(server.close);
  const unit = home.at("notes/proxy.md");
  expect(await server.call("wiki_pending", { path: "~/notes" })).toContain(unit);
  const digest = await server.call("wiki_read", { unit });
  const overview = { text: "The proxy closes idle connections.", refs: [/file:\S+/.exec(digest)[0]] };
  const batch = {
    unit,
    cursor: /cursor: (\S+)/.exec(digest)[1],
    operations: [{ type: "entity", name: "Proxy", overview }],
  };
  expect(await server.refusal("wiki_apply", { ...batch, operations: [{ type: "page" }] })).toContain(
    "operations[0].type",
  );
  expect(await server.call("wiki_apply", { ...batch, dryRun: true })).toContain("Would change 2 pages");
  expect(await server.call("wiki_query", { question: "idle connections" })).toContain("Not in the wiki");
  await server.call("wiki_apply", batch);
  expect(await server.call("wiki_pending", { path: "~/notes" })).toContain("No pending content");
  expect(await server.call("wiki_query", { question: "idle connections" })).toContain("- entities/Proxy.md");
  expect(await server.call("wiki_show")).toContain("entities/Proxy.md  Proxy");
  const [target] = /backtrail:\/\/wiki\/\S+/.exec(await server.call("search", { query: "idle connections" }));
  expect(await server.call("context", { target })).toContain("## Role");
});
