import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "@backtrail/schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  claudeAdapter,
  codexAdapter,
  copilotAdapter,
  discover,
  geminiAdapter,
  opencodeAdapter,
  readSession,
  readTranscript,
} from "../src/index.js";
import { Ledger } from "../src/parsing/ledger.js";
import { eventsOf, folderWith, jsonl, ofType, sessionsIn, textsOf } from "./support.js";

const said = (content, more = {}) => ({ type: "user", uuid: content, message: { content }, ...more });

test("roots follow each client's variable, else the home folder", () => {
  const adapters = [claudeAdapter, codexAdapter, copilotAdapter, geminiAdapter, opencodeAdapter];
  const env = {
    CLAUDE_CONFIG_DIR: "a",
    CODEX_HOME: "b",
    COPILOT_HOME: "c",
    GEMINI_CLI_HOME: "d",
    XDG_DATA_HOME: "e",
  };
  expect(adapters.map((adapter) => adapter.root(env, "h"))).toEqual([
    "a",
    "b",
    "c",
    join("d", ".gemini"),
    join("e", "opencode"),
  ]);
  expect(adapters.map((adapter) => adapter.root({ CODEX_HOME: "" }, "h"))).toEqual(
    [".claude", ".codex", ".copilot", ".gemini", ".local/share/opencode"].map((name) => join("h", name)),
  );
});

test("discover yields nothing for a missing root", () => {
  expect([...discover(codexAdapter, join(folderWith(), "none"))]).toEqual([]);
});

test.skipIf(process.platform === "win32")(
  "discover survives link loops and reports what it cannot read",
  () => {
    const root = folderWith({
      "sessions/a/one.jsonl": [{}],
      "elsewhere/two.jsonl": [{}],
      "sessions/bad.jsonl.zst": "this is not compressed at all",
    });
    symlinkSync(join(root, "sessions"), join(root, "sessions/a/up"));
    symlinkSync(join(root, "elsewhere"), join(root, "sessions/linked"));
    symlinkSync("self", join(root, "sessions/self"));
    symlinkSync("gone", join(root, "sessions/dangling.jsonl"));
    mkdirSync(join(root, "sessions/folder.jsonl"));
    const failed = [];
    const found = [...discover(codexAdapter, root, { onError: (path) => failed.push(path) })];
    expect(found.map(({ stream }) => stream.sessionId)).toEqual(["one", "two"]);
    expect(failed).toEqual([join(root, "sessions/bad.jsonl.zst"), join(root, "sessions/self")]);
  },
);

test("a damaged line, a byte order mark and an unknown record cost only themselves", () => {
  const text = `\ufeff${jsonl([said("one")])}{"type":"user","mess\n${jsonl([{ type: "novel" }, { type: "novel" }, { type: "user" }, { type: "progress" }, said("two")])}`;
  const session = sessionsIn(claudeAdapter, folderWith({ "projects/p/s1.jsonl": text })).get("s1");
  expect(textsOf(session)).toEqual(["one", "two"]);
  expect(session.skipped).toEqual({
    "invalid-json": 1,
    "unknown-record:novel": 2,
    "malformed-record": 1,
  });
});

test("readTranscript resumes from its token, and says when it cannot", () => {
  const [source] = discover(claudeAdapter, folderWith({ "projects/p/s1.jsonl": [said("one")] }));
  const next = (events) => [
    ...readTranscript(claudeAdapter, source, JSON.parse(JSON.stringify(events.at(-1)))),
  ];
  const places = (events) => ofType(events, "part").map(({ turn, part }) => [turn, part.text]);
  const first = [...readTranscript(claudeAdapter, source)];
  appendFileSync(source.path, jsonl([said("two")]));
  const second = next(first);
  expect(places(second)).toEqual([[1, "two"]]);
  writeFileSync(source.path, jsonl([said("three")]));
  const third = next(second);
  expect([third[0], places(third)]).toEqual([{ type: "restarted" }, [[0, "three"]]]);
});

test("readSession refuses no sources and mixed sessions", () => {
  const root = folderWith({ "projects/p/a.jsonl": "", "projects/p/b.jsonl": "" });
  expect(() => readSession(claudeAdapter, [])).toThrow("at least one source");
  expect(() => readSession(claudeAdapter, [...discover(claudeAdapter, root)])).toThrow("files of a and b");
});

test("damaged saved state is refused with a remedy", () => {
  expect(() =>
    copilotAdapter.createParser({ sessionId: "s", role: "main", format: "lines" }, "{}\n"),
  ).toThrow("from its start");
});

test("timestamps equal Date.parse, and a record without one takes the last", () => {
  const date = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true });
  fc.assert(
    fc.property(fc.array(date, { minLength: 1 }), (dates) => {
      const stamps = [
        ...dates.map((each) => each.toISOString()),
        "2026-01-24T20:08:00-08:00",
        "soon",
        undefined,
      ];
      const events = eventsOf(
        claudeAdapter,
        stamps.map((timestamp, n) => said(`p${n}`, { timestamp })),
      );
      expect(ofType(events, "part").map(({ timestamp }) => timestamp)).toEqual([
        ...dates.map(Number),
        ...Array(3).fill(Date.UTC(2026, 0, 25, 4, 8)),
      ]);
    }),
  );
});

test("hashes of similar ids do not collide", () => {
  const keys = new Set();
  for (let n = 0; n < 300_000; n++)
    keys
      .add(hash(0, `u${n}`))
      .add(hash(n, "x"))
      .add(hash(0, `${n}-0000-4000-a000-000000000000`));
  expect(keys.size).toBe(900_000);
});

test("a ledger behaves as a Map, across saves", () => {
  const step = fc.tuple(
    fc.nat(300).map((n) => hash(n, "")),
    fc.nat(2 ** 24 - 1),
    fc.nat(60),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 500, size: "max" }), (steps) => {
      const model = new Map();
      let ledger = new Ledger();
      for (const [key, value, roll] of steps) {
        if (roll === 0) ledger = new Ledger(ledger.save());
        expect(ledger.set(key, value)).toBe(model.get(key));
        model.set(key, value);
      }
      expect([...model.keys()].map((key) => ledger.get(key))).toEqual([...model.values()]);
    }),
  );
});
