// The `prepare` script: builds the CLI and the library when the whole repository is installed as a package, as from a git URL.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

// npm sets this only for a package that it packs or installs. So `npm ci` in a checkout builds nothing, and neither
// does the install of development dependencies with which npm begins in its clone.
if (process.env.npm_package_resolved) {
  // With `--global`, npm skips those dependencies.
  if (!existsSync("node_modules/tsup")) {
    run("npm ci --global=false --install-links=false --include=dev --ignore-scripts", ".");
  }
  // Both bundle the other packages from source, so those need no build.
  run("node ../../node_modules/vite/bin/vite.js build page", "packages/explorer");
  run("node build.mjs", "packages/cli");
  run("node .ci/git-types.mjs", ".");
}

function run(command, cwd) {
  // To stderr, since `npm pack --json` owns stdout.
  const { status } = spawnSync(command, { cwd, shell: true, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`\`${command}\` failed in ${cwd}.`);
  process.exit(1);
}
