import { filesWith } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const history = () =>
  temporaryHome(
    claude("session-1").turn("The summer of 2024 broke src/retry.ts, and the walrus too"),
    claude("other").turn("heron"),
  );
const queriesOf = async (memory) => (await memory.stats()).recall.topQueries.map(({ name }) => name);

test.each([
  { asked: "plumquartz", kept: "…" },
  { asked: "Walrus plumquartz hunter2 summer?", kept: "walrus … summer" },
  { asked: "Summers", kept: "summer" },
  { asked: "Summer-2024!", kept: "…" },
  { asked: "SummerWalrus", kept: "…" },
  { asked: '"src/retry.ts" 2024 !@#$', kept: "src/retry.ts 2024 …" },
  { asked: "backtrail://session-1/turn/0 session-1", kept: "backtrail://session-1/turn/0 session-1" },
])("of $asked the log keeps what history holds", async ({ asked, kept }) => {
  const memory = await history().refreshed();
  await memory.logRecall({ via: "cli", tool: "search", asked, project: "shop", found: 0 });
  expect(await queriesOf(memory)).toEqual([kept]);
  expect((await memory.stats()).recall.topProjects).toEqual([{ name: "shop", count: 1 }]);
});

test("the next call cleans what an earlier release logged, and keeps the counts", async () => {
  const use = { version: 1, timestamp: "2026-03-01T10:00:00Z", via: "cli", tool: "search", found: 0 };
  const home = history()
    .write(".backtrail/state/usage.1.jsonl", [{ ...use, asked: "walrus plumquartz" }])
    .write(".backtrail/state/usage.jsonl", [{ ...use, project: "plumquartz" }])
    .append(".backtrail/state/usage.jsonl", '{"version":1,"asked":"plumquartz');
  const memory = await home.refreshed();
  await memory.logRecall({ via: "mcp", tool: "sessions", project: "plumquartz", found: 0 });
  expect(filesWith(home.data, "plumquartz")).toEqual([]);
  expect((await memory.stats()).recall).toMatchObject({
    calls: 3,
    unreadable: 1,
    topQueries: [{ name: "walrus …" }],
  });
});

test("stats does not show what an earlier release logged unchecked", async () => {
  const use = { version: 1, timestamp: "2026-03-01T10:00:00Z", via: "cli", tool: "search", found: 0 };
  const home = history().write(".backtrail/state/usage.jsonl", [{ ...use, asked: "plumquartz" }]);
  expect(await queriesOf(await home.refreshed())).toEqual(["…"]);
});

test("a word leaves the log with the last session that held it", async () => {
  const home = history();
  const memory = await home.refreshed();
  await memory.logRecall({ via: "cli", tool: "search", asked: "heron walrus", found: 2 });
  await memory.forget({ session: "other" });
  expect(await queriesOf(memory)).toEqual(["… walrus"]);
});
