import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { BIN, claude, cli, isWindows, json, printed, shell, temporaryHome } from "@backtrail/testing/cli";
import { fileIn, filesWith } from "@backtrail/testing/data-folder";
import { describe, expect, test } from "vitest";

const SECRET = "plumquartz";
const withSecret = () => temporaryHome(claude("s1").turn(`walrus ${SECRET}`));

test("forget without a terminal needs --yes", async () => {
  const home = withSecret();
  expect(await cli(home, ["forget", "--session", "s1"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect(await printed(home, "forget", "--session", "s1", "--dry-run")).toMatch(
    /^\[backtrail:recall\] Would forget 1 session/,
  );
  expect(await json(home, "sessions")).toHaveLength(1);
});

test.skipIf(isWindows)("forget reads a text from standard input, and never prints it", async () => {
  const home = withSecret().write("leaked.txt", `${SECRET}\r\n`);
  const { status, stdout, stderr } = await shell(home, "backtrail forget --text - --yes < leaked.txt");
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/Masked the text in 1 session\..*Checked.*s1\.jsonl/s),
  ]);
  expect([(stdout + stderr).includes(SECRET), filesWith(home.data, SECRET)]).toEqual([false, []]);
});

test.skipIf(isWindows)(
  "forget gives no all-clear for a text, or a line of it, that matched nothing",
  async () => {
    const home = withSecret()
      .write("absent.txt", "absent-key\n")
      .write("both.txt", `${SECRET} \nother-key\n\n`);
    const absent = await shell(home, "backtrail forget --text - --yes < absent.txt");
    const both = await shell(home, "backtrail forget --text - --yes < both.txt");
    expect(absent.stdout).toMatch(/^Nothing matched/);
    expect(both.stdout).toMatch(/Masked the text in 1 session\..*Not found: line 2\./s);
    expect(absent.stdout + both.stdout).not.toContain("Checked");
  },
);

test("doctor exits 0 with warnings, and 1 with damage", async () => {
  const home = withSecret();
  await printed(home, "index");
  expect(await printed(home, "doctor")).toMatch(/backtrail install claude.*No damage, 1 warning\./s);
  writeFileSync(fileIn(home.data, "main.bta"), "not what was written there at all");
  expect(await cli(home, ["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("backup --restore"),
  });
});

const hasScript = process.platform === "linux" && spawnSync("script", ["--version"]).status === 0;

describe.skipIf(!hasScript)("on a terminal", () => {
  /** Runs the CLI on a pseudo-terminal, and types each answer when its question shows. */
  async function converse(home, args: string, ...answers: [question: string, answer: string][]) {
    const command = `"${process.execPath}" "${BIN}" ${args}`;
    const child = spawn("script", ["-qec", command, "/dev/null"], {
      cwd: home.path,
      env: { ...home.env, PATH: process.env.PATH },
    });
    let screen = "";
    child.stdout.on("data", (chunk) => {
      screen += chunk;
      if (answers[0] && screen.includes(answers[0][0])) child.stdin.write(`${answers.shift()[1]}\r`);
    });
    const [status] = await once(child, "close");
    return { status, screen };
  }

  test("forget asks, and only yes is a yes", async () => {
    const home = withSecret();
    expect(await converse(home, "forget --session s1", ["[y/N]", ""])).toMatchObject({
      status: 1,
      screen: expect.stringContaining("Nothing was forgotten"),
    });
    expect(await converse(home, "forget --session s1", ["[y/N]", "y"])).toMatchObject({
      status: 0,
      screen: expect.stringContaining("Forgot 1 session"),
    });
  });

  test("a passphrase is asked for twice, and not shown", { timeout: 120_000 }, async () => {
    const home = withSecret();
    const ask = (second: string) =>
      converse(home, "backup b.age --encrypt", ["Passphrase:", "correct horse"], ["Once more:", second]);
    expect(await ask("a slip")).toMatchObject({ status: 2, screen: expect.stringContaining("differ") });
    const { status, screen } = await ask("correct horse");
    expect([status, screen.includes("horse"), screen]).toEqual([
      0,
      false,
      expect.stringContaining(", encrypted"),
    ]);
  });
});
