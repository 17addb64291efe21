import { chmodSync, mkdirSync } from "node:fs";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { hasUnprivilegedUser, makeReadOnly, runApart } from "@backtrail/testing/processes";
import { hitsOf } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const asUser = (home, ...calls) => runApart(home, calls, { isUnprivileged: true }).results;
const snippetsOf = (reply) =>
  hitsOf(reply)
    .map(({ snippet }) => snippet)
    .sort();

describe.skipIf(!hasUnprivilegedUser)("in a data folder that cannot be written", () => {
  async function indexedThenGrown(writer = "has closed") {
    const session = claude("s1").turn("aardvark");
    const deleted = codex("s2").turn("cheetah");
    const home = temporaryHome(session, deleted);
    if (writer === "has closed") runApart(home, [["refresh"]]);
    else await home.refreshed();
    return home.save(session.turn("bison")).remove(deleted.path);
  }

  test.each(["has closed", "is still open"])(
    "a search answers from the index and says so, when the last writer %s",
    async (state) => {
      const home = await indexedThenGrown(state);
      // SQLite reads the two states in different ways.
      expect(filesIn(home.at(".backtrail/index")).includes("index.db-wal")).toBe(state === "is still open");
      makeReadOnly(home, home.data);
      const [refresh, found, sessions, turn] = asUser(
        home,
        ["refresh"],
        ["search", "aardvark bison cheetah"],
        ["sessions"],
        ["context", "s2", { turn: 0 }],
      );
      expect(refresh.status).toBe("readOnly");
      expect(snippetsOf(found)).toEqual(["aardvark", "cheetah"]);
      expect(found.coverage).toMatchObject({ stale: true, notices: [expect.stringContaining("read-only")] });
      expect(sessions).toHaveLength(2);
      expect(turn.userMessage).toBe("cheetah");
    },
  );

  test("index and rebuild fail with the remedy", async () => {
    const home = await indexedThenGrown();
    makeReadOnly(home, home.data);
    const failure = { code: "read_only", message: expect.stringContaining("BACKTRAIL_HOME") };
    expect(asUser(home, ["index"], ["indexRebuild"])).toMatchObject([failure, failure]);
  });

  test.each([
    { index: "is gone", spoil: (home) => home.remove(".backtrail/index") },
    { index: "is damaged", spoil: (home) => home.write(".backtrail/index/index.db", "x".repeat(9000)) },
  ])("a search reads the archive and the transcripts when the index $index", async ({ spoil }) => {
    const home = await indexedThenGrown();
    makeReadOnly(spoil(home), home.data);
    const [refresh, found] = asUser(home, ["refresh"], ["search", "aardvark bison cheetah"]);
    expect(refresh.status).toBe("scanned");
    expect(snippetsOf(found)).toEqual(["aardvark", "bison", "cheetah"]);
  });

  test("an exclusion that is newer than the index still holds", () => {
    const home = temporaryHome(
      claude("s1").turn("aardvark"),
      claude("s2", { cwd: "/work/secret" }).turn("aardvark"),
    );
    runApart(home, [["refresh"]]);
    makeReadOnly(home.configure({ exclude: { projects: ["secret"] } }), home.data);
    const [, found] = asUser(home, ["refresh"], ["search", "aardvark"]);
    expect(found.results).toMatchObject([{ sessionId: "s1" }]);
  });

  test.each(["is empty", "cannot be made"])(
    "a search scans the transcripts, unasked, when the folder %s",
    (state) => {
      const home = temporaryHome(claude("s1").turn("aardvark"), codex("s2").turn("bison"));
      if (state === "is empty") mkdirSync(home.data);
      makeReadOnly(home, home.path);
      const before = filesIn(home.path);
      const [found, turn, stats] = asUser(
        home,
        ["search", "aardvark bison"],
        ["context", "s2", { turn: 0 }],
        ["indexStats"],
      );
      expect(snippetsOf(found)).toEqual(["aardvark", "bison"]);
      expect(found.coverage).toMatchObject({ stale: false, notices: [expect.stringContaining("read-only")] });
      expect(turn.userMessage).toBe("bison");
      expect(stats).toMatchObject({ dbPath: ":memory:", indexedSessions: 2 });
      expect(filesIn(home.path)).toEqual(before);
    },
  );
});

test.skipIf(!hasUnprivilegedUser)(
  "a transcript that may not be read is reported, and read once it may",
  () => {
    const locked = claude("s1").turn("aardvark");
    const home = temporaryHome(locked, claude("s2").turn("bison"));
    makeReadOnly(home, home.at(".claude"));
    chmodSync(home.at(locked.path), 0);
    const [refresh, found] = asUser(home, ["refresh"], ["search", "aardvark bison"]);
    expect(refresh.warnings).toEqual([expect.stringContaining(home.at(locked.path))]);
    expect(found).toMatchObject({ totalHits: 1, coverage: { skipped: { unreadable: 1 } } });
    chmodSync(home.at(locked.path), 0o400);
    expect(asUser(home, ["refresh"], ["search", "aardvark bison"])[1].totalHits).toBe(2);
  },
);
