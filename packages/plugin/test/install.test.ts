import { chmodSync, cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { BIN, claude, cli, isWindows, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { describe, expect, test } from "vitest";
import { installResultSchema } from "../src/schemas.js";
import { CLIENTS, hasClients, temporarySandbox } from "./clients/sandbox.js";

const MARKETPLACE = ".backtrail/plugin/marketplace";

/** A home in which each named client is a script that notes its arguments, and then does what it is given. */
function homeWith(clients: Record<string, string>) {
  const home = temporaryHome(claude("s1").turn("Find the walrus"));
  for (const [name, script] of Object.entries(clients)) {
    home.write(`bin/${name}`, `#!/bin/sh\necho "${name} $*" >> "$HOME/ran"\n${script}\n`);
    chmodSync(home.at(`bin/${name}`), 0o755);
  }
  const run = async (...args: string[]) => cli(home, args, { env: { PATH: home.at("bin") } });
  return { home, run };
}

describe.skipIf(isWindows)("with stand-ins for the clients", () => {
  test("a dry run shows the commands and what is left to do, and changes nothing", async () => {
    const { home, run } = homeWith({ codex: "" });
    const { stdout } = await run("install", "--dry-run");
    expect(stdout).toContain(`codex plugin marketplace add ${home.at(MARKETPLACE)}`);
    expect(stdout).toMatch(/Hooks need review.*Not found, so left alone: Claude Code/s);
    expect((await run("uninstall", "--dry-run")).stdout).toContain("codex plugin remove backtrail@backtrail");
    expect([home.data, home.at("ran")].filter(existsSync)).toEqual([]);
  });

  test("one client's failure is shown in its own words, and stops no other", async () => {
    const { run } = homeWith({ claude: "echo 'Blocked by policy' >&2; exit 1", copilot: "" });
    const { status, stdout } = await run("install", "--json");
    expect(status).toBe(1);
    expect(installResultSchema.parse(JSON.parse(stdout)).clients).toMatchObject([
      { client: "claude", status: "failed", error: expect.stringContaining("Blocked by policy") },
      { client: "copilot", status: "installed" },
      ...["codex", "gemini", "opencode", "cursor", "vscode"].map((client) => ({ client, status: "missing" })),
    ]);
  });

  test.each([
    [["install", "emacs"], 2, "one of claude, codex, copilot"],
    [["install", "codex"], 1, "no codex on PATH"],
    [["uninstall", "copilot"], 1, "no copilot on PATH"],
  ])("%j is refused", async (args, status, cause) => {
    const { home, run } = homeWith({ claude: "" });
    expect(await run(...args)).toMatchObject({ status, stderr: expect.stringContaining(cause) });
    expect(existsSync(home.data)).toBe(false);
  });

  test("a folder that is not the plugin is never replaced or deleted", async () => {
    const { home, run } = homeWith({ claude: "" });
    home.write(`${MARKETPLACE}/notes.txt`, "mine");
    expect((await run("install")).stderr).toContain("is not Backtrail's plugin");
    await run("uninstall");
    expect(readFileSync(home.at(`${MARKETPLACE}/notes.txt`), "utf8")).toBe("mine");
  });

  test("the files go with the last client that uses them, and history stays", async () => {
    const { home, run } = homeWith({ claude: "", codex: "" });
    await run("index");
    await run("install");
    await run("uninstall", "claude");
    expect(existsSync(home.at(MARKETPLACE))).toBe(true);
    await run("uninstall", "codex");
    expect(existsSync(home.at(".backtrail/plugin"))).toBe(false);
    home.remove(".claude");
    expect((await run("search", "walrus")).stdout).toContain("backtrail://s1/");
  });

  test("Codex is told to pass on the variable that holds the embedder's key", async () => {
    const { home, run } = homeWith({ codex: "" });
    home.configure({ embedder: { url: "http://127.0.0.1:1/v1", model: "m", apiKeyEnv: "MY_KEY" } });
    await run("install");
    const { mcpServers } = JSON.parse(readFileSync(home.at(`${MARKETPLACE}/plugin/codex-mcp.json`), "utf8"));
    expect(mcpServers.backtrail.env_vars).toEqual(expect.arrayContaining(["BACKTRAIL_HOME", "MY_KEY"]));
  });

  describe("hints", () => {
    const ALL_ON = { failures: true, rules: true, prompts: true, collisions: true };
    const INLINE = JSON.stringify(ALL_ON);
    const TABBED = JSON.stringify(ALL_ON, null, "\t").replaceAll("\n", "\r\n\t");
    const hintHooks = (home, client: string) =>
      Object.keys(
        JSON.parse(readFileSync(home.at(`${MARKETPLACE}/plugin/hooks/${client}.json`), "utf8")).hooks,
      ).filter((event) => /^(?:UserPromptSubmit|PreToolUse)$/.test(event));

    test("are off, with no hook of their own, until --recall turns them on", async () => {
      const { home, run } = homeWith({ claude: "" });
      expect((await run("install")).stdout).toMatch(/^Hints from history are off.*install --recall/m);
      expect(CLIENTS.flatMap((client) => hintHooks(home, client))).toEqual([]);
      await run("install", "--recall", "--dry-run");
      expect(existsSync(home.at(".backtrail/config.json"))).toBe(false);

      expect((await run("install", "--recall")).stdout).toContain(
        "on for: failures, rules, prompts, collisions",
      );
      await run("install");
      expect(hintHooks(home, "claude")).toEqual(["UserPromptSubmit", "PreToolUse"]);
      expect(hintHooks(home, "copilot")).toEqual(["UserPromptSubmit"]);
    });

    test.each([
      [
        '{\r\n\t"//": "a",\r\n\t"//": "}"\r\n}\r\n',
        `{\r\n\t"//": "a",\r\n\t"//": "}",\r\n\t"recall": ${TABBED}\r\n}\r\n`,
      ],
      ['{"aliases":{"recall":["recall"]}}', `{"aliases":{"recall":["recall"]}, "recall": ${INLINE}}`],
      [
        '{"x": "recall", "recall" : {\n"rules": false\n}, "y": 1e3}',
        `{"x": "recall", "recall" : ${JSON.stringify(ALL_ON, null, 2)}, "y": 1e3}`,
      ],
    ])("--recall keeps the rest of %j, behind its link", async (before, after) => {
      const { home, run } = homeWith({ claude: "" });
      await run("install");
      symlinkSync(
        home.write("dotfiles/backtrail.json", before).at("dotfiles/backtrail.json"),
        home.at(".backtrail/config.json"),
      );
      await run("install", "--recall");
      expect(readFileSync(home.at("dotfiles/backtrail.json"), "utf8")).toBe(after);
    });

    test("--recall leaves an invalid config.json alone", async () => {
      const { home, run } = homeWith({ claude: "" });
      home.configure("{ oops");
      expect(await run("install", "--recall")).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("is invalid"),
      });
      expect(readFileSync(home.at(".backtrail/config.json"), "utf8")).toBe("{ oops");
    });

    test("doctor says when config.json has been changed since the install", async () => {
      const { home, run } = homeWith({ claude: "" });
      home.write(".claude/settings.json", { enabledPlugins: { "backtrail@backtrail": true } });
      const findings = async (recall) => {
        const { checks } = await (await home.configure({ recall }).open()).doctor();
        return checks.flatMap(({ name, status, message }) =>
          name === "hints" ? `${status} ${message}` : [],
        );
      };
      await run("install");
      expect(await findings({})).toEqual([]);
      expect(await findings({ failures: true })).toEqual(["ok claude: hints are on for failures"]);
      expect(await findings({ prompts: true })).toEqual([
        expect.stringMatching(/^warning.*without the hooks for recall.prompts$/),
      ]);
      await run("install");
      expect(await findings({ prompts: true })).toEqual(["ok claude: hints are on for prompts"]);
      expect(await findings({})).toEqual([expect.stringMatching(/^warning.*are off now/)]);
    });
  });

  test("the CLI installs from where npm puts it, and the plugin outlives that copy", async () => {
    const { home, run } = homeWith({ claude: "" });
    await run("install");
    cpSync(home.at(`${MARKETPLACE}/plugin/node_modules`), home.at("lib/node_modules"), { recursive: true });
    cpSync(dirname(BIN), home.at("lib/node_modules/backtrail/dist"), { recursive: true });
    home.remove(".backtrail");
    const node = (...args) =>
      outcome(launch(home, process.execPath, args, { env: { PATH: home.at("bin") } }));

    expect(await node("lib/node_modules/backtrail/dist/bin.js", "install")).toMatchObject({ status: 0 });
    home.remove("lib");
    const own = `${MARKETPLACE}/plugin/cli/bin.js`;
    expect(await node(own, "install")).toMatchObject({ status: 0 });
    expect((await node(own, "search", "walrus")).stdout).toContain("backtrail://s1/");
    expect(readFileSync(home.at(`${MARKETPLACE}/plugin/LICENSE`), "utf8")).toMatch(/^MIT.*bundles zod:/s);
  });
});

describe.skipIf(!hasClients)("with the real clients", () => {
  test("install can be repeated, and uninstall undoes it", async () => {
    const box = temporarySandbox();
    const listing = async (...words: string[]) => {
      const lists = await Promise.all(
        CLIENTS.map((client) => box.printed([client, "plugin", ...words, "--json"])),
      );
      return CLIENTS.filter((_, at) => /"(?:backtrail@)?backtrail"/.test(lists[at]));
    };
    await box.backtrail("install");
    await box.backtrail("install");
    expect(await listing("list")).toEqual([...CLIENTS]);

    await box.backtrail("uninstall");
    expect(await listing("marketplace", "list")).toEqual([]);
    expect((await box.backtrail("uninstall")).match(/: removed/g)).toHaveLength(3);
  });
});
