import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { fileIn, filesWith, idsOf } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { canEmulateWindows, holdOpen, underWindowsFileRules } from "@backtrail/testing/windows";
import { describe, expect, test } from "vitest";
import { Database } from "../../store/src/sqlite/database.js";

const SECRET = "plumtree7731";
const shown = async (memory, query) => JSON.stringify((await memory.search(query)).results);

async function history() {
  underWindowsFileRules();
  const home = temporaryHome(
    claude("leaky").turn(`The gate code is ${SECRET}`),
    claude("sound").turn("wombat"),
  );
  await appendEvent({ type: "note", summary: `Gate ${SECRET} noted` }, { env: home.env });
  return { home, memory: await home.refreshed() };
}

describe.skipIf(!canEmulateWindows)("where open files cannot be replaced or deleted, as on Windows", () => {
  test("forget reaches the logs, and the databases that a server has open", async () => {
    const { home, memory } = await history();
    const server = await home.refreshed();
    await server.search("gate");
    await server.graphSearch("gate");
    for (const name of ["activity.db", "graph.db"]) holdOpen(join(home.data, "index", name));
    await memory.forget({ text: SECRET });
    expect(filesWith(home.data, SECRET)).toEqual([]);
    expect(await shown(server, "gate")).toContain("The gate code is [REDACTED");
    expect(JSON.stringify(await server.graphSearch("gate"))).not.toContain(SECRET);
  });

  test.each([
    { fault: "is no database", spoil: (bytes) => bytes.fill("wombat") },
    { fault: "is cut short", spoil: (bytes) => bytes.subarray(0, 20_000) },
    { fault: "has only its first pages", spoil: (bytes) => bytes.fill(0xee, 3 * 8192) },
    { fault: "is of an earlier release", spoil: (bytes) => bytes.fill(0, 60, 63).fill(1, 63, 64) },
  ])("an index that is open and $fault is made anew", async ({ spoil }) => {
    const { home, memory } = await history();
    await memory.close();
    const path = join(home.data, "index", "index.db");
    const flushed = new Database(path);
    flushed.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    flushed.close();
    writeFileSync(path, spoil(readFileSync(path)));
    holdOpen(path);
    home.remove(".claude");
    expect(await shown(await home.refreshed(), "wombat")).toContain("backtrail://sound/");
  });

  test.each([
    ["archive", "leaky/main.bta"],
    ["events", ".jsonl"],
  ])(
    "a forget that a file of %s blocks hides the text, breaks no read, and is finished later",
    async (folder, name) => {
      const { home, memory } = await history();
      const close = holdOpen(fileIn(join(home.data, folder), name));
      await expect(memory.forget({ text: SECRET })).rejects.toMatchObject({ code: "file_in_use" });

      expect((await memory.refresh()).warnings).toEqual([expect.stringContaining("is not finished")]);
      expect(await shown(memory, "wombat")).toContain("backtrail://sound/");
      expect(await shown(memory, "gate")).not.toContain(SECRET);

      close();
      await memory.index();
      expect(await idsOf(memory)).toEqual(["leaky", "sound"]);
      expect(await shown(memory, "gate")).toContain("noted");
      expect(filesWith(home.data, SECRET)).toEqual([]);
    },
  );
});
