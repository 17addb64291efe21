import { execFileSync } from "node:child_process";
import fs, { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { canEmulateWindows, holdOpen, underWindowsFileRules } from "@backtrail/testing/windows";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { removeBundle, writeBundle } from "../src/bundle/bundle.js";

/** The smallest CLI that a bundle can be made from. Its programs print its version. */
function builtCli(version: string) {
  const folder = temporaryFolder();
  const files = {
    "bin.js": `console.log("${version}")`,
    "hook.js": `console.log("${version}")`,
    [`only-in-${version}.js`]: "",
    "skills/recall/SKILL.md": "",
    "licenses.txt": "",
    "node_modules/@photostructure/sqlite/package.json": "{}",
    "node_modules/fzstd/package.json": "{}",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return { folder, version };
}

function installed() {
  const root = join(temporaryFolder(), "José's home (1)");
  const target = join(root, "marketplace");
  writeBundle(target, builtCli("1"));
  const state = () => ({
    folders: readdirSync(root),
    own: readdirSync(join(target, "plugin/cli")).filter((name) => name.startsWith("only")),
    program: readFileSync(join(target, "plugin/cli/bin.js"), "utf8"),
  });
  return { target, state, addOn: join(target, "plugin/node_modules/@photostructure/sqlite/package.json") };
}

const stateOf = (version) => ({
  folders: ["marketplace"],
  own: [`only-in-${version}.js`],
  program: `console.log("${version}")`,
});

test.skipIf(process.platform === "win32")("hooks run in a client that knows `command` and no `args`", () => {
  const root = join(installed().target, "plugin");
  for (const client of ["claude", "codex", "copilot"]) {
    const { hooks } = JSON.parse(readFileSync(join(root, `hooks/${client}.json`), "utf8"));
    const commands = new Set(Object.values(hooks).map(([entry]) => entry.hooks[0].command));
    const env = { PATH: dirname(process.execPath), CLAUDE_PLUGIN_ROOT: root };
    const outputs = [...commands].map((command) => `${execFileSync("/bin/sh", ["-c", command], { env })}`);
    expect(outputs).toEqual(["1\n"]);
  }
});

test("a Claude Code that does not know PostCompact loses no other hook", () => {
  const read = (name) => JSON.parse(readFileSync(join(root, name), "utf8")).hooks;
  const root = join(installed().target, "plugin");
  const events = read(".claude-plugin/plugin.json").map((file) => Object.keys(read(file)));
  expect(events).toEqual([expect.arrayContaining(["SessionStart", "PostToolUse"]), ["PostCompact"]]);
});

test("an upgrade whose last step fails leaves the earlier plugin", () => {
  const { target, state } = installed();
  const { renameSync } = fs;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (`${from}`.includes(".new-")) throw new Error("EIO");
    renameSync(from, to);
  });
  syncBuiltinESMExports();
  onTestFinished(() => void [spy.mockRestore(), syncBuiltinESMExports()]);
  expect(() => writeBundle(target, builtCli("2"))).toThrow("EIO");
  expect(state()).toEqual(stateOf("1"));
});

describe.skipIf(!canEmulateWindows)("on Windows, while a server uses the folder", () => {
  test("an upgrade goes through", () => {
    const { target, state, addOn } = installed();
    underWindowsFileRules();
    holdOpen(addOn);
    writeBundle(target, builtCli("2"));
    expect(state()).toEqual(stateOf("2"));
  });

  test("an upgrade that cannot replace one file changes none", () => {
    const { target, state } = installed();
    underWindowsFileRules();
    holdOpen(join(target, "plugin/cli/hook.js"));
    expect(() => writeBundle(target, builtCli("2"))).toThrow("EPERM");
    expect(state()).toEqual(stateOf("1"));
  });

  test("a removal that fails does not stand in the way of the next install", () => {
    const { target, state, addOn } = installed();
    underWindowsFileRules();
    holdOpen(addOn);
    expect(() => removeBundle(target)).toThrow("EBUSY");
    writeBundle(target, builtCli("2"));
    expect(state()).toEqual(stateOf("2"));
  });
});
