import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, relative } from "node:path";
import { editorUserFolders } from "@backtrail/adapters";
import { claude, cli, isWindows, temporaryHome } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { expect, onTestFinished, test } from "vitest";
import { installResultSchema } from "../src/schemas.js";

const SCRIPT = ".backtrail/plugin/marketplace/plugin/cli/bin.js";
const GEMINI = ".gemini/settings.json";
const OPENCODE = ".config/opencode/opencode.json";
const CURSOR = ".cursor/mcp.json";

function user(...transcripts) {
  const home = temporaryHome(...transcripts);
  const run = (args: string[], env = {}) => cli(home, args, { env: { PATH: home.at("bin"), ...env } });
  const [vscode, insiders] = editorUserFolders({ env: {}, home: home.path, platform: process.platform }).map(
    (folder) => relative(home.path, `${folder}/mcp.json`),
  );
  const text = (path: string) => readFileSync(home.at(path), "utf8");
  return {
    home,
    run,
    vscode,
    insiders,
    text,
    settings: (path: string) => JSON.parse(text(path)),
    /** The result for each client that was found. */
    async results(args: string[], env = {}) {
      const { clients } = installResultSchema.parse(JSON.parse((await run([...args, "--json"], env)).stdout));
      return Object.fromEntries(
        clients.flatMap((each) => (each.status === "missing" ? [] : [[each.client, each]])),
      );
    },
    async findings(env = {}) {
      const { checks } = await (
        await home.open({ env: { PATH: dirname(process.execPath), ...env } })
      ).doctor();
      return checks.flatMap(({ name, status, message }) => (name === "mcp" ? `${status} ${message}` : []));
    },
  };
}

test("each client gets the server in its own format, once, and uninstall leaves no file of ours", async () => {
  const { home, vscode, insiders, settings, results, text } = user();
  home.write(GEMINI, "{}");
  const made = [OPENCODE, CURSOR, vscode, insiders];
  for (const path of made) mkdirSync(dirname(home.at(path)), { recursive: true });
  const args = [home.at(SCRIPT), "mcp"];

  expect((await results(["install"])).vscode).toMatchObject({
    status: "installed",
    files: [home.at(vscode), home.at(insiders)],
  });
  expect(settings(GEMINI)).toEqual({ mcpServers: { backtrail: { command: "node", args } } });
  expect(settings(OPENCODE)).toEqual({ mcp: { backtrail: { type: "local", command: ["node", ...args] } } });
  expect(settings(CURSOR)).toMatchObject({
    mcpServers: { backtrail: { type: "stdio", command: "node", args } },
  });
  expect(settings(vscode)).toEqual({ servers: { backtrail: { type: "stdio", command: "node", args } } });

  const stamps = () => [GEMINI, ...made].map((path) => statSync(home.at(path)).mtimeMs);
  const before = stamps();
  await results(["install"]);
  expect(stamps()).toEqual(before);

  await results(["uninstall", "cursor"]);
  expect([CURSOR, OPENCODE, SCRIPT].map((path) => existsSync(home.at(path)))).toEqual([false, true, true]);
  await results(["uninstall"]);
  expect([...made, ".backtrail/plugin"].filter((path) => existsSync(home.at(path)))).toEqual([]);
  expect(text(GEMINI)).toBe("{}");
});

test("only clients that are there are touched, and a dry run touches none", async () => {
  const { home, run, text } = user();
  home.write(CURSOR, "{}").write(".gemini/antigravity/notes.txt", "Another program's");
  const { stdout } = await run(["install", "--dry-run"]);
  expect(stdout).toContain(`Cursor: would edit\n  ${home.at(CURSOR)}`);
  expect(stdout).toMatch(/Not found.*Gemini CLI, OpenCode, VS Code/);
  expect([text(CURSOR), existsSync(home.data)]).toEqual(["{}", false]);
  expect(await run(["install", "vscode"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("VS Code was not found"),
  });

  await run(["install"]);
  expect([GEMINI, ".config"].filter((path) => existsSync(home.at(path)))).toEqual([]);
  await run(["uninstall", "--dry-run"]);
  expect(text(CURSOR)).toContain("backtrail");
});

test.skipIf(isWindows)("a client that is on PATH but was never run gets its first file", async () => {
  const { home, results } = user();
  chmodSync(home.write("bin/opencode", "").at("bin/opencode"), 0o755);
  expect((await results(["install"])).opencode.files).toEqual([home.at(OPENCODE)]);
});

test.skipIf(isWindows)("a file keeps its link, its mode and every byte of its own", async () => {
  const { home, run, text } = user();
  const mine = '\uFEFF{\r\n\t// Café\r\n\t"mcp": {\r\n\t\t"db": {"url": "{env:DB}"}, // mine\r\n\t},\r\n}';
  const link = home.at(".config/opencode/opencode.jsonc");
  chmodSync(home.write("dotfiles/o.jsonc", mine).at("dotfiles/o.jsonc"), 0o640);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync("../../dotfiles/o.jsonc", link);

  await run(["install"]);
  expect(text("dotfiles/o.jsonc").replace(/\r\n\t\t"backtrail": \{\r\n.*?\r\n\t\t\},/s, "…")).toBe(
    mine.replace("mine", "mine…"),
  );
  await run(["uninstall"]);
  expect(text("dotfiles/o.jsonc")).toBe(mine);
  expect([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777]).toEqual([true, 0o640]);
});

test.each([
  ['{\n"a": 1\n"b": 2}', "is not valid JSON (comma expected, in line 3)"],
  ["[]", "holds no JSON object"],
  ['{"mcpServers": []}', 'has a "mcpServers" that is not an object'],
  [Buffer.from("\uFEFF{}", "utf16le"), "is not UTF-8 text"],
])("a file like %j is left alone, and stops no other client", async (content, cause) => {
  const { home, run, results, findings } = user();
  home.write(GEMINI, content).write(CURSOR, "");
  expect(await results(["install"])).toMatchObject({
    gemini: { status: "failed", error: expect.stringContaining(`${home.at(GEMINI)} ${cause}`) },
    cursor: { status: "installed" },
  });
  expect(await findings()).toContain(`warning gemini: ${home.at(GEMINI)} ${cause}.`);
  expect(await run(["uninstall"])).toMatchObject({ status: 0 });
  expect(readFileSync(home.at(GEMINI))).toEqual(Buffer.from(content));
});

test("the server's files stay while a file that lists it cannot be edited", async () => {
  const { home, run } = user();
  home.write(CURSOR, "{}");
  await run(["install"]);
  home.append(CURSOR, "oops");
  expect(await run(["uninstall"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("not valid JSON"),
  });
  expect(existsSync(home.at(SCRIPT))).toBe(true);
});

test.each([
  ["cursor", CURSOR, { mcpServers: { backtrail: { command: "npx", args: ["backtrail", "mcp"] } } }],
  ["opencode", `${OPENCODE}c`, { mcp: { servers: { backtrail: { type: "local", command: ["mine"] } } } }],
])("a server of the user's own in %s is neither replaced nor removed", async (client, file, content) => {
  const { home, results, settings, findings } = user();
  home.write(OPENCODE, "{}").write(file, content);
  expect((await results(["install", client]))[client]).toMatchObject({ status: "kept", files: [] });
  expect(await findings()).toContain(`ok ${client}: your own server "backtrail" is in ${home.at(file)}`);
  expect((await results(["uninstall", client]))[client].status).toBe("kept");
  expect([settings(file), settings(OPENCODE)]).toEqual([content, {}]);
});

test("an upgrade follows the data folder and the embedder's key, and keeps the user's changes", async () => {
  const { home, run, settings, findings } = user();
  const old = "C:\\Users\\dev\\.backtrail\\plugin\\marketplace\\plugin\\cli\\bin.js";
  const tools = ["mcp", "--tools", "search"];
  home.write(GEMINI, { mcpServers: { backtrail: { command: "node", args: [old, ...tools], trust: true } } });
  home.write("memory/config.json", {
    embedder: { url: "http://127.0.0.1:1/v1", model: "m", apiKeyEnv: "MY_KEY" },
  });

  await run(["install"], { BACKTRAIL_HOME: "memory" });
  expect(settings(GEMINI).mcpServers.backtrail).toEqual({
    command: "node",
    args: [home.at(SCRIPT.replace(".backtrail", "memory")), ...tools],
    trust: true,
    env: { MY_KEY: "$MY_KEY", BACKTRAIL_HOME: home.at("memory") },
  });
  expect(await findings()).toContainEqual(expect.stringMatching(/^warning gemini.*another data folder/));
  await run(["install"]);
  expect(settings(GEMINI).mcpServers.backtrail.env).not.toHaveProperty("BACKTRAIL_HOME");
});

test("uninstall finds a file that a variable pointed to", async () => {
  const { home, run, text } = user();
  home.write("work/opencode.json", "{}");
  await run(["install"], { OPENCODE_CONFIG_DIR: home.at("work") });
  expect(text("work/opencode.json")).toContain("backtrail");
  await run(["uninstall", "opencode"]);
  expect(text("work/opencode.json")).toBe("{}");
});

test("doctor goes by what the settings hold now", async () => {
  const { home, run, findings: all, settings } = user();
  const findings = async (env = {}) =>
    (await all(env)).filter((line) => line.includes(" cursor: ")).join("\n");
  home.write(CURSOR, "{}");
  expect(await findings()).toMatch(/^ok .*is not in .*backtrail install cursor/);
  await run(["install"]);
  expect(await findings()).toBe(`ok cursor: the MCP server is in ${home.at(CURSOR)}`);
  expect(await findings({ PATH: home.at("bin") })).toMatch(/^warning .*needs node/);
  home.remove(SCRIPT);
  expect(await findings()).toMatch(/^warning .*bin\.js, which is not there/);
  home.write(CURSOR, {
    mcpServers: { backtrail: { ...settings(CURSOR).mcpServers.backtrail, disabled: true } },
  });
  expect(await findings()).toMatch(/^ok .*turned off/);
  home.write(CURSOR, "{}");
  expect(await findings()).toMatch(/^warning .*is not in/);
});

test("Cursor's server starts in the home folder, and works on the folder that is open", async () => {
  const { home, run, settings } = user();
  home.write(CURSOR, "{}").write("shop/a.txt", "");
  home.save(claude("s1", { cwd: home.at("shop") }).turn("Find the walrus"));
  await run(["install"]);
  const { args, env } = settings(CURSOR).mcpServers.backtrail;
  const start = async (folder: string) => {
    const filled = JSON.parse(
      JSON.stringify(env),
      (_, value) => value.replace?.(/^\$\{workspaceFolder\}$/, folder) ?? value,
    );
    const server = await connect(home, { bin: args[0], env: filled });
    onTestFinished(server.close);
    return server;
  };
  expect(await (await start(home.at("shop"))).call("focus")).toContain("walrus");
  expect(await (await start("")).refusal("focus")).toContain("Give project or cwd");
});
