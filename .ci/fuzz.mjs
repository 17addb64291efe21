// Runs the property tests and the kills for longer, with a new seed or the one given.
// Usage: npm run fuzz [seed]
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";

const seed = process.argv[2] ?? `${randomInt(1, 2 ** 31 - 1)}`;
if (!/^[1-9]\d{0,9}$/.test(seed)) {
  console.error(`The seed must be a positive whole number of up to ten digits, not "${seed}".`);
  process.exit(2);
}
console.log(`To repeat this run: npm run fuzz ${seed}`);
const tests = ["properties.", "any-history.", "machines-model.", "kills."];
const { status } = spawnSync(
  process.execPath,
  ["node_modules/vitest/vitest.mjs", "run", "--testTimeout=1800000", ...tests],
  {
    cwd: fileURLToPath(new URL("..", import.meta.url)),
    env: { ...process.env, BACKTRAIL_FUZZ: seed },
    stdio: "inherit",
  },
);
process.exitCode = status ?? 1;
