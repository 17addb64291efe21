import { execFileSync, spawn } from "node:child_process";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Home, outcome } from "@backtrail/testing/cli";
import { expect } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Without the checkout's `node_modules/.bin`, which `npm run` adds. */
const PATH = [dirname(process.execPath), ...process.env.PATH.split(delimiter)]
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);

const npmSetting = (name: string) =>
  execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();

/** All that npm keeps of the caller's set-up: how to reach the registry, and what it has downloaded. */
const NPM_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(?:https?|no)_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name)),
  ),
  ...Object.fromEntries(
    ["registry", "userconfig", "cache"].map((name) => [`npm_config_${name}`, npmSetting(name)]),
  ),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

/** A home outside the checkout, with transcripts of three clients and an empty project. */
export function newUser() {
  return new Home()
    .copyCorpus("claude-code", "codex", "copilot")
    .write("package.json", { private: true, type: "module" });
}

/** What a program prints. It must succeed. */
export async function run(
  home: Home,
  [file, ...args]: string[],
  { env = {}, cwd = home.path, input = "" } = {},
) {
  const child = spawn(file, args, { cwd, env: { ...home.env, PATH, ...env } });
  child.stdin.end(input || undefined);
  const { status, stdout, stderr } = await outcome(child);
  expect(status, `${file} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

export function npm(home: Home, args: string[], cwd = home.path) {
  return run(home, ["npm", ...args], { env: NPM_ENV, cwd });
}

/** npx keeps each install in npm's cache, so it gets a cache that shares only the downloads. */
export function npxEnv(home: Home) {
  home.write(".npm/.keep", "");
  symlinkSync(join(NPM_ENV.npm_config_cache, "_cacache"), home.at(".npm/_cacache"));
  return { ...NPM_ENV, npm_config_cache: home.at(".npm") };
}

/** A word that one prompt of the recorded transcripts holds. */
export const WORD = "zebrafinch";

/** Finds the prompt and opens its turn, with the command that starts the CLI. */
export async function expectCliRecalls(home: Home, backtrail: string[], env = {}) {
  const found = JSON.parse(await run(home, [...backtrail, "search", WORD, "--json"], { env }));
  const { ref } = found.results[0].hits[0];
  expect(await run(home, [...backtrail, "context", ref], { env })).toContain(WORD);
}

/** The same through the library, which builds an index of its own. */
export async function expectLibraryRecalls(home: Home) {
  home.write(
    "recall.js",
    `import { openMemory } from "@backtrail/memory";
    const memory = await openMemory();
    await memory.refresh();
    const { results } = await memory.search(process.argv[2]);
    console.log(JSON.stringify(await memory.context(results[0].hits[0].ref)));
    await memory.close();`,
  );
  const env = { BACKTRAIL_HOME: home.at("library-data") };
  expect(await run(home, ["node", "recall.js", WORD], { env })).toContain(WORD);
}

/** Variables under which the only client on PATH is a stand-in for Codex that accepts every command. */
export function withClient(home: Home) {
  home.write("clients/codex", "#!/bin/sh\n");
  chmodSync(home.at("clients/codex"), 0o755);
  if (!existsSync(home.at("clients/node"))) symlinkSync(process.execPath, home.at("clients/node"));
  return { PATH: home.at("clients") };
}

/** Installs the plugin, and uses the CLI that was copied into it. */
export async function expectPluginRecalls(home: Home, backtrail: string) {
  await run(home, [backtrail, "install", "codex"], { env: withClient(home) });
  const plugin = home.at(".backtrail/plugin/marketplace/plugin");
  expect(readdirSync(join(plugin, "skills"))).toEqual(readdirSync(join(root, "packages/plugin/skills")));
  await expectCliRecalls(home, ["node", join(plugin, "cli/bin.js")]);
}
