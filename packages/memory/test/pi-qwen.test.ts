import { cpSync } from "node:fs";
import { join } from "node:path";
import { hitsOf } from "@backtrail/testing/archived";
import { filesWith } from "@backtrail/testing/data-folder";
import { fixtures, temporaryHome } from "@backtrail/testing/home";
import { describe, expect, test } from "vitest";

describe.each([
  { id: "pi", folder: ".pi/agent", login: "auth.json", own: "sanderling", tokens: 1000, edits: 3 },
  { id: "qwen", folder: ".qwen", login: "oauth_creds.json", own: "ruff", tokens: 120_000, edits: 2 },
])("$id", ({ id, folder, login, own, tokens, edits }) => {
  async function indexed() {
    const home = temporaryHome().write(`${folder}/${login}`, { access: "plumquartz" });
    cpSync(join(fixtures, id, "home"), home.at(folder), { recursive: true });
    const memory = await home.refreshed();
    const sessions = await memory.sessions();
    const fork = sessions.find(({ parentSessionId }) => parentSessionId);
    return { home, memory, fork, parent: sessions.find((session) => session !== fork) };
  }

  test("a fork repeats no hit, event or token of its parent, and no login is archived", async () => {
    const { home, memory, fork, parent } = await indexed();
    expect(fork.parentSessionId).toBe(parent.sessionId);
    expect(fork.tokens.input).toBe(tokens);
    for (const word of ["sandpiper", "dunlin", own]) expect(await hitsOf(memory, word), word).toHaveLength(1);
    const events = JSON.stringify(await memory.events());
    expect(events.match(/"summary":"Modified: /g)).toHaveLength(edits);
    expect(events.match(/"summary":"[^"]*Allow for summer time/g)).toHaveLength(1);
    expect((await memory.indexStats()).skipped).toEqual({});
    expect(filesWith(home.data, "plumquartz")).toEqual([]);
  });

  test("a forgotten session leaves its fork's copy too, whose own turns keep their numbers", async () => {
    const { home, memory, parent } = await indexed();
    const [{ ref }] = await hitsOf(memory, own);
    expect((await memory.forget({ session: [parent.sessionId] })).remaining).toEqual([]);
    home.remove(".backtrail/archive");
    await memory.indexRebuild();
    await memory.refresh();
    const words = [
      "sandpiper",
      "dunlin",
      "summer time",
      "NOTES.md",
      "Slack water",
      "greenshank",
      "Late forecast",
    ];
    expect(words.filter((word) => filesWith(home.data, word).length > 0)).toEqual([]);
    expect(await hitsOf(memory, own)).toMatchObject([{ ref }]);
  });

  test("a forgotten text goes from every record that repeats it", async () => {
    const { home, memory } = await indexed();
    expect((await memory.forget({ text: "summer time" })).remaining).toEqual([]);
    expect(filesWith(home.data, "summer time")).toEqual([]);
    expect(await hitsOf(memory, "sandpiper")).toHaveLength(1);
  });
});
