import { existsSync } from "node:fs";
import {
  claude,
  cli,
  isWindows,
  json,
  lastCommand,
  printed,
  shell,
  temporaryHome,
} from "@backtrail/testing/cli";
import { describe, expect, test } from "vitest";

describe.skipIf(isWindows)("a suggested command, pasted into a shell,", () => {
  test("opens the hit, then the session, then a turn", async () => {
    const home = temporaryHome(
      claude("s1").turn("Start here").prompt("Why is it slow?").run("make", "waiting for the wombat lock"),
    );
    const turn = (await shell(home, lastCommand(await printed(home, "search", "wombat")))).stdout;
    expect(turn).toMatch(/Turn 1 .*Why is it slow\?.*the hit.*wombat lock/s);
    const session = (await shell(home, lastCommand(turn))).stdout;
    expect(session).toMatch(/Turn 0.*Start here.*Turn 1/s);
    expect((await shell(home, lastCommand(session))).stdout).toMatch(/Turn 0 of s1.*Start here/s);
  });

  test("opens a sub-agent's hit", async () => {
    const parent = claude("s1").turn("Delegate it");
    const home = temporaryHome(parent, parent.agent("a1").turn("Look around", "I saw a numbat."));
    const { stdout } = await shell(home, lastCommand(await printed(home, "search", "numbat")));
    expect(stdout).toMatch(/sub-agent a1.*I saw a numbat/s);
  });

  test("runs nothing that an id holds", async () => {
    const id = "it's $(touch ran) `touch ran`;x";
    const home = temporaryHome(claude(id).prompt("Go").call(id, "Bash", { command: "echo wombat" }));
    for (const args of [["search", "wombat"], ["sessions"], ["context", id]]) {
      const { status, stdout } = await shell(home, lastCommand(await printed(home, ...args)));
      expect(status).toBe(0);
      expect(stdout).toContain(id);
    }
    expect(existsSync(home.at("ran"))).toBe(false);
  });

  test.each(["omba", '"omba"', "--limi", "#omba", "qq'$(:)qq"])(
    "scans for %s after a miss",
    async (query) => {
      const home = temporaryHome(claude("s1").turn("Print wombat x--limitless #ombat xqq'$(:)qqx"));
      const miss = await printed(home, "search", "--", query);
      const [command] = miss.match(/backtrail search --exact.*/);
      expect(await shell(home, command)).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("1 hit for"),
      });
    },
  );

  test("stays in the demo", async () => {
    const home = temporaryHome();
    const { stdout } = await shell(home, lastCommand(await printed(home, "search", "retry limit", "--demo")));
    expect(stdout).toMatch(/retry.limit/i);
  });
});

test("a default reply is about 1,000 tokens, however long the texts are", async () => {
  const words = (seed, count) =>
    Array.from({ length: count }, (_, i) =>
      `w${seed}x${i}`.replace(/\d/g, (digit) => "aeioubdfgk"[digit]),
    ).join(" ");
  const sessions = Array.from({ length: 30 }, (_, i) =>
    claude(`${i}0b7a7f-69c8-4295-8511-b0706eb378b7`, { cwd: `/work/project-${i % 6}` })
      .prompt(words(i, 300))
      .run("make", `${words(i + 30, 2000)} wombat ${words(i + 60, 2000)}`),
  );
  const reply = await printed(temporaryHome(...sessions), "search", "wombat");
  expect(reply).toContain("10 of 30 hits");
  expect(reply).toMatch(/Narrow with --project project-\d \(5\)/);
  // At four characters a token.
  expect(reply.length / 4).toBeLessThan(1200);
});

test.each([
  ["wombatt", /No hits.*Found nowhere: wombatt \(did you mean wombat\?\)/s],
  ["feed wombatt", /Weak match: the spelling is a guess\.\n.*searched for wombat instead/],
  ["wombat -staging", /Excluded: staging/],
  ["wombat --project nope", /No session fits the filters\. They hide 1 hit\./],
  ["wombat --kind thinking", /The filters hide 1 hit\./],
  ["wombat --explain", /score [\d.]+ = \w+ [\d.]+/],
])("`search %s` explains itself", async (line, remark) => {
  const home = temporaryHome(claude("s1").turn("Feed the wombat"));
  expect(await printed(home, "search", ...line.split(" "))).toMatch(remark);
});

test("a miss says what could not be read, and a hit does not", async () => {
  const session = claude("s1").turn("Feed the wombat");
  const home = temporaryHome(session);
  expect(await printed(home, "search", "numbat")).not.toContain("lacks");
  home.append(session.path, '{"type":"user","message":"numbat\n');
  expect(await printed(home, "search", "numbat")).toContain("The index lacks some history: 1 invalid-json.");
  expect(await printed(home, "search", "wombat")).not.toContain("lacks");
});

test("a hit says how many like it were folded into it", async () => {
  const log = (n) =>
    `wombat suite ended with ${n} failed tests, and the report was written to the usual folder`;
  const home = temporaryHome(
    ...Array.from({ length: 9 }, (_, n) => claude(`s${n}`).prompt("Go").run("make", log(n))),
  );
  expect(await printed(home, "search", "wombat")).toMatch(
    /1 of 9 hits for.*and 8 like it.*Next page: --offset 1/s,
  );
  expect(await printed(home, "search", "wombat", "--exact")).toContain("9 hits for");
});

test("a rejected plan is shown with the user's reasons", async () => {
  const home = temporaryHome(
    claude("s1")
      .prompt("Plan it")
      .call("c1", "ExitPlanMode", { plan: "Use a queue" })
      .result("c1", "Rejected: use a wombat", { isError: true }),
  );
  expect(await printed(home, "context", "s1", "--turn", "0")).toMatch(/Use a queue.*result.*use a wombat/s);
});

test("a ref that was cut short is called so", async () => {
  const { status, stderr } = await cli(temporaryHome(claude("s1").turn("Go")), [
    "context",
    "backtrail://s1/tu",
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("is not a whole ref")]);
});

test("sessions --current says that the folder has none", async () => {
  expect(await printed(temporaryHome(claude("s1").turn("Go")), "sessions", "--current")).toContain(
    "this very folder",
  );
});

test("an agent is told when its own turns are left out", async () => {
  const home = temporaryHome(claude("s1").turn("Feed the wombat"));
  const env = { CLAUDE_CODE_SESSION_ID: "s1" };
  expect((await cli(home, ["search", "wombat"], { env })).stdout).toMatch(/No hits.*--include-current/s);
  expect((await cli(home, ["search", "wombat", "--include-current"], { env })).stdout).toContain(
    "Feed the wombat",
  );
});

test("an agent is told when --fresh has left nothing", async () => {
  const home = temporaryHome(claude("s1").turn("Feed the wombat"), claude("s2").turn("Go"));
  const fresh = () => cli(home, ["search", "wombat", "--fresh"], { env: { CLAUDE_CODE_SESSION_ID: "s2" } });
  expect((await fresh()).stdout).toContain("Feed the wombat");
  expect((await fresh()).stdout).toMatch(/No hits.*1 hit that this session has seen\. Drop --fresh/s);
});

test("a reply counts all hits, and says how to reach them", async () => {
  const session = claude("s1");
  for (let turn = 0; turn < 260; turn++)
    session.turn("Feed the wombat", turn < 9 ? "Fed the wombat a bison" : "Fed the wombat");
  const home = temporaryHome(session.turn("bison", "bison"));
  expect(await printed(home, "search", "wombat")).toMatch(
    /10 of 520 hits.*Next page: --offset 10\nNarrow with --kind prompt \(260\)/s,
  );
  expect(await printed(home, "search", "wombat", "--offset", "515")).toContain("516 to 520 of 520 hits");
  expect(await printed(home, "search", "wombat", "--hits-per-session", "1")).toContain(
    "All of one session's hits: --session s1",
  );
  expect(await printed(home, "search", "bison")).toMatch(/Narrow with --kind reply \(10\), prompt \(1\)\n/);
});

test.each([["search", "x"], ["sessions"]])("with no history, %s points to the demo", async (...args) => {
  expect(await printed(temporaryHome(), ...args)).toMatch(/No history .* --demo/);
});

test("a hit opens alone, its whole turn is abridged, and --full shows all", async () => {
  const session = claude("s1").prompt("Build everything");
  const log = (name) =>
    `${name} begins\n${"compiling a file\n".repeat(300)}${name} middle\n${"linking\n".repeat(400)}${name} ends`;
  for (let i = 0; i < 60; i++) session.run(`make ${i}`, log(i === 40 ? "wombat" : `step${i}`));
  const home = temporaryHome(session);
  const { ref } = (await json(home, "search", "wombat")).results[0].hits[0];

  expect(await printed(home, "context", ref)).toMatch(/40 Bash: make 39\n.*wombat middle.*--step.*--full/s);
  const short = await printed(home, "context", "s1", "--turn", "0");
  expect(short.length).toBeLessThan(40_000);
  expect(short).toMatch(/step7 begins.*characters cut.*step7 ends.*--full/s);
  expect(short).not.toContain("step7 middle");
  const full = await printed(home, "context", ref, "--full");
  expect(full).toContain("step7 middle");
  expect(full).not.toContain("--full");
});

test.each([
  { args: ["search", "wombat"] },
  { args: ["search", "wombat"], env: { BACKTRAIL_COMMAND: "npm start --" } },
  { args: ["search", "wombat", "--json"] },
  { args: ["search", "wombat", "--exact"] },
  { args: ["sessions"] },
  { args: ["sessions", "--json"] },
  { args: ["context", "s1"] },
  { args: ["context", "s1", "--turn", "0"] },
  { args: ["context", "s1", "--turn", "0", "--json"] },
])("what $args prints is not indexed again", async ({ args, env }) => {
  const home = temporaryHome(claude("s1").turn("Feed the wombat"));
  const { stdout } = await cli(home, args, { env });
  expect(stdout).toContain("wombat");
  home.save(claude("s2").prompt("Recall it").run("recall", `numbat\n${stdout}`));
  const places = async (query) =>
    (await json(home, "search", query)).results.flatMap(({ hits }) =>
      hits.flatMap(({ ref, duplicates = [] }) => [ref, ...duplicates]),
    );
  expect(await places("wombat context")).toEqual([expect.stringContaining("//s1/")]);
  expect(await places("numbat")).toEqual([expect.stringContaining("//s2/")]);
});

test("a history of which nothing could be read is not passed off as empty", async () => {
  const home = temporaryHome();
  home.write(".claude/projects/p/s1.jsonl", "not JSON\n");
  expect(await printed(home, "search", "numbat")).toContain("The index lacks some history: 1 invalid-json.");
});
