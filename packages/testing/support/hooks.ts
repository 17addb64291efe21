import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readEvents } from "@backtrail/schema/log";
import { expect, onTestFinished } from "vitest";
import { type Home, outcome, temporaryHome } from "./cli.js";

export const HOOK = fileURLToPath(new URL("../../cli/dist/hook.js", import.meta.url));

/** What each real client sent to its hooks, by name. */
export const PAYLOADS = Object.fromEntries(
  ["claude-code", "codex", "copilot"].map((client) => {
    const lines = readFileSync(
      new URL(`../../plugin/test/hooks/payloads/${client}.jsonl`, import.meta.url),
      "utf8",
    )
      .trim()
      .split("\n");
    return [client, Object.fromEntries(lines.map((line) => Object.values(JSON.parse(line))))];
  }),
);

/** A home that is removed only once its detached refresh has ended. */
export function hookHome(...transcripts) {
  const home = temporaryHome(...transcripts);
  onTestFinished(() => settled(home));
  return home;
}

export function settled(home: Home) {
  const isRunning = () =>
    ["pid", "wanted"].some((kind) => existsSync(home.at(`.backtrail/state/hooks/refresh.${kind}`)));
  return expect.poll(isRunning, { timeout: 120_000 }).toBe(false);
}

/** Runs the built hook, which must exit 0 without a word on stderr, and returns what it printed. */
export async function hook(home: Home, payload, { env = {}, args = [HOOK], isLeftOpen = false } = {}) {
  // Made first: a hook does not wait long for its input to begin.
  const input = Buffer.from(typeof payload === "string" ? payload : JSON.stringify(payload));
  const child = spawn(process.execPath, args, {
    cwd: home.path,
    env: { ...home.env, PATH: process.env.PATH, ...env },
  });
  child.stdin.on("error", () => {});
  child.stdin[isLeftOpen ? "write" : "end"](input);
  const { status, stdout, stderr } = await outcome(child);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

/** Every line of the event logs, none of which may be torn. */
export async function logged(home: Home) {
  const events = [];
  const onSkip = (file, line) => expect.unreachable(`${file}:${line} is torn`);
  for await (const event of readEvents({ env: home.env, onSkip })) events.push(event);
  return events;
}

export function diagnostics(home: Home) {
  const file = home.at(".backtrail/state/hooks.log");
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** Makes a repository in the home, and returns the function that runs git in it. */
export function repository(home: Home, name: string, remote?: string) {
  mkdirSync(home.at(name), { recursive: true });
  home.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  const git = (args: string[], env = {}) =>
    execFileSync("git", args, {
      cwd: home.at(name),
      env: { ...home.env, PATH: process.env.PATH, ...env },
      encoding: "utf8",
      stdio: "pipe",
    });
  git(["init", "--initial-branch=main"]);
  if (remote) git(["remote", "add", "origin", remote]);
  return git;
}

/** Variables under which each Node process notes its id and its arguments. */
export function watched(home: Home) {
  const note = `fs.appendFileSync(__dirname + "/started", [process.pid, ...process.argv.slice(2, 4)].join(" ") + "\\n")`;
  home
    .write("watch.cjs", `const fs = require("fs"); if (process.argv.length > 2) ${note}`)
    .write("started", "");
  const started = () =>
    [...readFileSync(home.at("started"), "utf8").matchAll(/(\d+) (.*)/g)].map(([, pid, command]) => ({
      pid: Number(pid),
      command,
    }));
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(home.at("watch.cjs"))}` }, started };
}
