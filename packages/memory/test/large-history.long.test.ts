import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { filesIn, Home, temporaryHome } from "@backtrail/testing/home";
import { runApart } from "@backtrail/testing/processes";
import { find, placesOf, portraitOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { generateHistory, type History } from "../../bench/src/history/generate.js";
import type { Memory } from "../src/index.js";

describe("a generated history, large enough for worker threads", () => {
  let home: Home;
  let history: History;
  let memory: Memory;
  let answers: unknown[];

  /** Every needle's reply and the turn that it opens, and the best of two queries with many matches. */
  async function answersOf(memory) {
    const answers = [await memory.search("commit src"), await memory.search("import return")];
    for (const { needle } of history.needles) {
      const reply = await memory.search(needle);
      answers.push(reply, await memory.context(reply.results[0].hits[0].ref));
    }
    return answers;
  }
  function copyOfTranscripts() {
    const copy = temporaryHome();
    for (const folder of [".claude", ".codex"]) cpSync(home.at(folder), copy.at(folder), { recursive: true });
    return copy;
  }

  beforeAll(async () => {
    home = new Home();
    history = generateHistory(home.path, { mb: 16, sessionMb: 0.8, now: new Date("2026-03-01") });
    runApart(home, [["refresh"]]);
    memory = await home.open();
    answers = await answersOf(memory);
  });
  afterAll(() => home.dispose());

  test("has every needle once, where it was planted, and not the echoed word", async () => {
    expect(history.needles.length).toBeGreaterThan(5);
    for (const { needle, sessionId, where } of history.needles)
      expect(await find(memory, needle), needle).toMatchObject([{ sessionId, kind: where }]);
    expect(await placesOf(memory, history.echoed)).toEqual([]);
    expect((await memory.indexStats()).indexedSessions).toBe(history.sessions);
  });

  test("answers the same after the clients' folders and the index are deleted", async () => {
    const copy = temporaryHome();
    for (const kept of ["archive", "machine.json"])
      cpSync(join(home.data, kept), join(copy.data, kept), { recursive: true });
    runApart(copy, [["refresh"]]);
    expect(await answersOf(await copy.open())).toEqual(answers);
  });

  test("answers the same after its first index was killed twice", async () => {
    const copy = copyOfTranscripts();
    for (const killAfter of [0.2, 0.5])
      expect(runApart(copy, [["refresh"]], { killAfter })).toEqual({ signal: "SIGKILL" });
    expect(runApart(copy, [["refresh"]]).results).toMatchObject([{ status: "updated", warnings: [] }]);
    expect(await answersOf(await copy.open())).toEqual(answers);
  });

  test("answers the same after its first index was aborted, and reads only the rest", async () => {
    const copy = copyOfTranscripts();
    expect(runApart(copy, [["refresh"]], { abortAfter: 0.5 }).results).toMatchObject([
      { name: "AbortError" },
    ]);
    const [{ bytes }] = runApart(copy, [["refresh"]]).results;
    expect(bytes).toBeGreaterThan(0);
    expect(bytes).toBeLessThan(history.bytes * 0.6);
    expect(await answersOf(await copy.open())).toEqual(answers);
  });
});

test("a transcript is indexed in less memory than it is long", async () => {
  const session = claude("s1");
  const home = temporaryHome(session);
  const screenshot = { type: "image", source: { type: "base64", data: "iVBORw0K".repeat(2 ** 15) } };
  for (let turn = 0; turn < 1600; turn++)
    home.append(
      session.path,
      session.prompt([{ type: "text", text: "aardvark" }, screenshot]).records.splice(0),
    );
  const { results, peakBytes } = runApart(home, [["refresh"], ["search", "aardvark"]]);
  expect(results[1].totalHits).toBe(1600);
  expect(peakBytes).toBeLessThan(results[0].bytes * 0.7);
});

const samples = fileURLToPath(new URL("../../../../shared/corpus/public", import.meta.url));

describe.skipIf(!existsSync(samples))("public transcripts", () => {
  test.each([
    {
      client: "claude-code",
      place: (n, name) => `.claude/projects/p${n}/${name}`,
      skips: { "warmup-agent": 29 },
    },
    {
      client: "codex",
      place: (n, name) => `.codex/sessions/${n}/${name}`,
      skips: {
        "invalid-json": 1,
        "unknown-record:response_item/tool_call": 1,
        "unknown-record:response_item/tool_result": 1,
      },
    },
    { client: "copilot", place: (n) => `.copilot/session-state/s${n}/events.jsonl`, skips: {} },
  ])(
    "of $client are read and opened, and what is skipped is counted by reason",
    async ({ client, place, skips }) => {
      const home = temporaryHome();
      const paths = filesIn(join(samples, client)).filter((path) => path.endsWith(".jsonl"));
      for (const [n, path] of paths.entries())
        home.write(place(n, basename(path)), readFileSync(join(samples, client, path)));
      expect(runApart(home, [["refresh"]]).results).toMatchObject([{ status: "updated", warnings: [] }]);

      const memory = await home.open();
      const { skipped, indexedFiles } = await memory.indexStats();
      expect(skipped).toEqual(skips);
      expect(indexedFiles).toBe(
        paths.filter((path) => statSync(join(samples, client, path)).size > 0).length,
      );
      const portrait = await portraitOf(memory, ["file", "test"]);
      expect(portrait.replies[0].totalHits).toBeGreaterThan(0);
      expect(JSON.stringify(portrait)).not.toContain("archive is damaged");
    },
  );
});
