// Installs the dependencies if they are missing or out of date, and has turbo build what its cache does not hold.
// It prints to stderr only, so that the output of `npm start` can be piped.
// Usage: node .ci/prepare.mjs [--types] [--filter <package>]
import { exec } from "node:child_process";
import { statSync } from "node:fs";
import { parseArgs, promisify } from "node:util";

const root = new URL("..", import.meta.url);
const { values } = parseArgs({ options: { types: { type: "boolean" }, filter: { type: "string" } } });
const env = {
  ...process.env,
  // The .d.ts files take nine tenths of a build, and only the published packages need them.
  BACKTRAIL_TYPES: values.types ? "build" : "skip",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

/** Says what it is doing only when that takes a while, and shows the command's output only when it fails. */
async function run(label, command) {
  const notice = setTimeout(() => env.npm_config_loglevel === "silent" || console.error(label), 1500);
  try {
    await promisify(exec)(command, { cwd: root, env, maxBuffer: Infinity });
  } catch ({ stdout, stderr }) {
    console.error(`${stdout}${stderr}\n\`${command}\` failed.`);
    process.exit(1);
  }
  clearTimeout(notice);
}

const timeOf = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes the two files moments apart, in either order.
if (timeOf("node_modules/.package-lock.json") + 2000 < timeOf("package-lock.json")) {
  await run("Installing dependencies...", "npm ci --include=dev --ignore-scripts");
}
const filter = values.filter ? ` --filter=${values.filter}` : "";
await run("Building...", `node node_modules/turbo/bin/turbo run build --output-logs=errors-only${filter}`);
