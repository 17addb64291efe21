import { readdirSync, readFileSync } from "node:fs";
import { CURRENT, row, writeTables } from "@backtrail/testing/claude-mem";
import { graphMemory } from "@backtrail/testing/graph";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test } from "vitest";

const USUAL = ".claude-mem/claude-mem.db";
const options = { claudeMem: true };

function homeWith(tables, path = USUAL) {
  const home = temporaryHome();
  // A copy, since the driver may finish closing a database at any later time.
  const database = writeTables(home.at("written.db"), tables);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
  return home.write(path, readFileSync(home.at("written.db")));
}

test("reads a current database, whatever its cells hold, and leaves its folder as it was", async () => {
  const home = homeWith(CURRENT);
  const bytes = readFileSync(home.at(USUAL));
  const memory = await graphMemory(home);
  const { center, nodes, warnings } = await memory.graphNeighbors("2", options);

  expect(center.observation).toMatchObject({
    project: "shop",
    sessionId: "content-1",
    sessionTitle: "Login",
    filesModified: ["/work/shop/lock.ts"],
  });
  expect(nodes[1]).toMatchObject({
    via: { type: "informed_by", evidence: { ref: "claude-mem:2" } },
    observation: { concepts: ["gotcha", "auth"], filesRead: ["/work/shop/auth.ts"] },
  });
  expect(warnings).toEqual([
    expect.stringContaining("Left out 1 row"),
    expect.stringContaining("metadata of 1 observation"),
  ]);
  expect((await memory.graphPlaybook("hotfix", options)).runs).toHaveLength(1);
  expect((await memory.graphFile("lock.ts", options)).projects).toMatchObject([{ total: 1 }]);
  expect((await memory.graphTimeline("shop", options)).sessions).toMatchObject([{ status: "completed" }]);
  expect(readdirSync(home.at(".claude-mem"))).toEqual(["claude-mem.db"]);
  expect(readFileSync(home.at(USUAL)).equals(bytes)).toBe(true);
});

test("reads an old database, which has other names for its ids and no titles", async () => {
  const home = homeWith({
    sdk_sessions: [{ id: 1, claude_session_id: "old-1", sdk_session_id: "k", project: "shop" }],
    observations: [
      {
        id: 7,
        sdk_session_id: "k",
        project: "shop",
        type: "decision",
        text: "Keep the queue. It is small.",
        created_at: "2025-09-01T10:00:00Z",
      },
    ],
  });
  const { projects } = await (await graphMemory(home)).graphSearch("queue", options);
  expect(projects[0].observations).toMatchObject([
    { id: "7", title: "Keep the queue.", sessionId: "old-1", timestamp: "2025-09-01T10:00:00.000Z" },
  ]);
});

test("sees what a running claude-mem has just written", async () => {
  const home = temporaryHome();
  const writer = writeTables(home.at(USUAL), { observations: [row(1)] });
  onTestFinished(() => writer.close());
  const memory = await graphMemory(home);
  expect((await memory.graphSearch("", options)).projects[0].observations).toHaveLength(1);
  writeTables(home.at(USUAL), { observations: [row(2)] }).close();
  expect((await memory.graphSearch("", options)).projects[0].observations).toHaveLength(2);
});

test.each([
  { name: "a variable", env: (home) => ({ CLAUDE_MEM_DATA_DIR: home.at("else #where") }) },
  { name: "its settings", settings: { CLAUDE_MEM_DATA_DIR: "~/else #where" } },
  { name: "the env of its settings", settings: { env: { CLAUDE_MEM_DATA_DIR: "~/else #where" } } },
  { name: "a folder that is given", claudeMem: "~/else #where" },
])("finds the database by $name", async ({ env, settings = {}, claudeMem = true }) => {
  const home = homeWith(CURRENT, "else #where/claude-mem.db").write(".claude-mem/settings.json", settings);
  const memory = await graphMemory(home, { env: env?.(home) });
  expect(await memory.graphRebuild({ claudeMem })).toMatchObject({ observations: 2 });
});

test.each([
  { path: "none.db", code: "not_found", message: /There is no claude-mem database at .*none\.db/ },
  { path: "text.db", code: "unreadable_source", message: /text\.db .*not a database/ },
  { path: "other.db", code: "unreadable_source", message: /other\.db .*no table of observations/ },
])("names what is wrong with $path", async ({ path, code, message }) => {
  const home = homeWith({ songs: [{ id: 1 }] }, "other.db").write("text.db", "Dear diary, ".repeat(20));
  const failure = { code, message: expect.stringMatching(message) };
  await expect((await graphMemory(home)).importClaudeMem(home.at(path))).rejects.toMatchObject(failure);
});

test("settings that do not parse are named, and not passed over", async () => {
  const home = homeWith(CURRENT).write(".claude-mem/settings.json", "{,}");
  await expect((await graphMemory(home)).importClaudeMem()).rejects.toThrow(
    "settings.json is not valid JSON",
  );
});

test("an import is searchable and in the graph once the database is gone, and a second one adds nothing", async () => {
  const home = homeWith(CURRENT);
  const memory = await graphMemory(home);
  expect(await memory.importClaudeMem(undefined, { dryRun: true })).toMatchObject({ added: 4 });
  expect(await memory.importClaudeMem()).toMatchObject({ added: 4, known: 0 });
  expect(await memory.importClaudeMem()).toMatchObject({ added: 0, known: 4 });

  home.remove(".claude-mem");
  await memory.refresh();
  for (const word of ["quokka", "wombat", "numbat"])
    expect((await memory.search(word)).results, word).toHaveLength(1);
  const [{ observations }] = (await memory.graphPlaybook("hotfix")).runs;
  expect((await memory.graphNeighbors(observations[0].id)).nodes[1].via.type).toBe("informed_by");
});

test("an import masks secrets, and repeats no prompt of an indexed transcript", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const home = homeWith({ ...CURRENT, observations: [row(1, { title: `Use ${secret}` })] });
  const memory = await graphMemory(home.save(claude("content-1").turn("The numbat cannot log in")));
  expect(JSON.stringify(await memory.graphSearch("", options))).not.toContain(secret);
  expect(await memory.importClaudeMem()).toMatchObject({ found: 3, added: 2, known: 1 });
  const events = filesIn(home.at(".backtrail/events")).map((file) =>
    readFileSync(home.at(`.backtrail/events/${file}`), "utf8"),
  );
  expect(events.join()).toMatch(/Use (?!ghp_a1B2a1B2a1B2)/);
});

test("reads every row of a table that takes several pages", async () => {
  const home = temporaryHome();
  const database = writeTables(home.at("large.db"), {});
  database.exec(`CREATE TABLE observations (id INTEGER PRIMARY KEY, project, created_at_epoch);
    WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < 2500)
    INSERT INTO observations SELECT id * 7, 'shop', id FROM ids`);
  onTestFinished(() => database.close());
  const memory = await graphMemory(home);
  expect(await memory.graphRebuild({ claudeMem: home.at("large.db") })).toMatchObject({
    observations: 2500,
    warnings: [],
  });
});
