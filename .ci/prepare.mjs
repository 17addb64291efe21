// Installs and builds whatever is missing or out of date. It prints to stderr only, so that the output of
// `npm start --silent` is the command's alone. With --no-types it leaves out the .d.ts files, which take most of
// the time. With --force it always builds.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const BUILT = join(root, "node_modules", ".backtrail-built");
const NOT_SOURCE = new Set(["dist", "node_modules", "test", ".turbo"]);

const types = process.argv.includes("--no-types") ? "skip" : "build";

function timeOf(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function newestIn(folder) {
  const times = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !NOT_SOURCE.has(entry.name))
    .map((entry) => (entry.isDirectory() ? newestIn : timeOf)(join(folder, entry.name)));
  return Math.max(0, ...times);
}

function run(label, command) {
  console.error(label);
  const env = {
    ...process.env,
    BACKTRAIL_TYPES: types,
    TURBO_TELEMETRY_DISABLED: "1",
    TURBO_NO_UPDATE_NOTIFIER: "1",
  };
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, env, shell: true, encoding: "utf8" });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n\`${command}\` failed.`);
  process.exit(1);
}

if (
  timeOf(join(root, "node_modules", ".package-lock.json")) + 2000 <
  timeOf(join(root, "package-lock.json"))
) {
  run("Installing dependencies...", "npm ci --include=dev --ignore-scripts");
}

const packages = join(root, "packages");
const isBuilt =
  readdirSync(packages).every((name) => existsSync(join(packages, name, "dist"))) &&
  timeOf(BUILT) >
    Math.max(newestIn(packages), timeOf(join(root, "tsup.base.ts")), timeOf(join(root, "tsconfig.json"))) &&
  [types, "build"].includes(readFileSync(BUILT, "utf8"));
if (!isBuilt || process.argv.includes("--force")) {
  run("Building...", "npx --no turbo run build --output-logs=errors-only");
  writeFileSync(BUILT, types);
}
