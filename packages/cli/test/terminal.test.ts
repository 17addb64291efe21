import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json as readJson, text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import {
  BIN,
  claude,
  cli,
  installed,
  launch,
  outcome,
  temporaryHome,
  withoutProgress,
} from "@backtrail/testing/cli";
import { describe, expect, onTestFinished, test } from "vitest";

const ESC = "\x1b";
const CONTROL = /[^\P{Cc}\n\t]/u;
const NOISY = `${ESC}]0;new title\x07${ESC}[2J${ESC}[41mwombat${ESC}[0m \x9b2J over\rwritten\b`;

function noisyHome() {
  const session = claude("s1", { cwd: `/work/sh${ESC}[2Jop`, branch: NOISY });
  return temporaryHome(
    session
      .prompt(NOISY)
      .tool(`Ba${ESC}[2Jsh`, { [NOISY]: NOISY }, NOISY)
      .reply(NOISY)
      .title(NOISY),
  );
}

/** A home whose embedder takes long enough for progress to be shown. */
async function slowEmbedderHome() {
  const server = createServer(async (request, response) => {
    const { input } = await readJson(request);
    if (input.length > 1) await pause(1700);
    response.end(JSON.stringify({ data: input.map((_, index) => ({ index, embedding: [1, 2, 3] })) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const embedder = { url: `http://127.0.0.1:${server.address().port}/v1`, model: "slow" };
  return temporaryHome(claude("s1").turn("Feed the wombat", "It is fed.")).configure({ embedder });
}

describe("off a terminal", () => {
  const lines = [
    "search wombat",
    "search wombat --exact",
    "sessions",
    "context s1",
    "context s1 --turn 0 --full",
  ];
  test.each(lines.flatMap((line) => [line, `${line} --json`]))(
    "`%s` prints no control character",
    async (line) => {
      const { stdout, stderr } = await cli(noisyHome(), line.split(" "), { env: { TERM: "xterm-256color" } });
      expect(stdout).toContain("wombat");
      expect(stdout + stderr).not.toMatch(CONTROL);
    },
  );

  test.each(["search", "context"])("%s does not echo the escapes that it was given", async (command) => {
    const { stdout, stderr } = await cli(temporaryHome(), [command, NOISY]);
    expect(stdout + stderr).toContain("wombat");
    expect(stdout + stderr).not.toMatch(CONTROL);
  });

  test("progress is a plain line on stderr, and stdout stays JSON", async () => {
    const { stdout, stderr } = await cli(await slowEmbedderHome(), ["embed", "--json"]);
    expect(stderr).toMatch(/^(?:Embedding|Indexing): \d+% \(.* of .*\)$/m);
    expect(stderr).not.toMatch(CONTROL);
    expect(JSON.parse(stdout)).toMatchObject({ embedded: 2 });
  });

  const longHome = () => temporaryHome(claude("s1").turn("wombat ".repeat(200_000), "The end."));
  const args = [BIN, "context", "s1", "--turn", "0", "--full"];

  test("a closed pipe is no error", async () => {
    const child = launch(longHome(), process.execPath, args);
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect(withoutProgress(stderr)).toBe("");
    expect(status).toBe(0);
  });

  test("a slow reader gets everything", async () => {
    const child = launch(longHome(), process.execPath, args);
    await once(child.stdout, "readable");
    await pause(200);
    const { stdout } = await outcome(child);
    expect(stdout.length).toBeGreaterThan(1_400_000);
    expect(stdout).toMatch(/The end\.\n.*\n.*context s1\n$/);
  });
});

const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

describe.skipIf(!hasScript)("on a terminal", () => {
  async function onTerminal(home, command, env = {}) {
    const args = ["--quiet", "--return", "--command", `stty cols 60; ${command}`, "/dev/null"];
    const { stdout } = await outcome(
      launch(home, "script", args, { env: { ...installed(home), TERM: "xterm", ...env } }),
    );
    return stdout.replaceAll("\r\n", "\n");
  }

  test("matches are coloured, and snippets wrap", async () => {
    const home = temporaryHome(claude("s1").turn("Hello", `The wombats ${"dig and sleep ".repeat(12)}`));
    const screen = await onTerminal(home, "backtrail search wombat");
    expect(screen).toContain(`${ESC}[1;33mwombats${ESC}[0m`);
    const snippet = stripVTControlCharacters(screen).match(/^.*(?:dig|sleep).*$/gm);
    expect(snippet.length).toBeGreaterThan(2);
    for (const line of snippet) expect(line).toMatch(/^ {4}.{1,56}$/);
  });

  test.each([{ NO_COLOR: "1" }, { TERM: "dumb" }])("%j turns colour off", async (env) => {
    const screen = await onTerminal(
      temporaryHome(claude("s1").turn("Feed the wombat")),
      "backtrail search wombat",
      env,
    );
    expect(screen).toContain("Feed the wombat");
    expect(screen).not.toContain(`${ESC}[0m`);
  });

  test("only our own colours get through", async () => {
    const screen = await onTerminal(
      noisyHome(),
      "backtrail index; backtrail search wombat; backtrail context s1 --turn 0",
    );
    expect(screen).toContain("wombat");
    const ours = new RegExp(`${ESC}\\[(?:0|1|2|33|36|1;33)m|\\r${ESC}\\[K`, "g");
    expect(screen.replace(ours, "")).not.toMatch(CONTROL);
  });

  test("progress is a bar, which is wiped at the end", async () => {
    const screen = await onTerminal(await slowEmbedderHome(), "backtrail embed");
    expect(screen).toMatch(/Embedding █+ 100% \(2 of 2\)\r.\[KEmbedded 2 texts/);
  });
});
