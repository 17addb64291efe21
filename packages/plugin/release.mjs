// Packs the plugin, with SQLite for every platform, as one archive, and prints its path. Build first.
// Usage: node packages/plugin/release.mjs [output folder]
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { create } from "tar";
import { writeBundle } from "./dist/index.js";

const FOLDER = "backtrail-plugin";

const cli = fileURLToPath(new URL("../cli", import.meta.url));
const { version } = JSON.parse(readFileSync(join(cli, "package.json"), "utf8"));
const output = resolve(process.argv[2] ?? ".");
const file = join(output, `${FOLDER}-${version}.tgz`);
const scratch = mkdtempSync(join(tmpdir(), `${FOLDER}-`));
try {
  writeBundle(join(scratch, FOLDER), { folder: join(cli, "dist"), version }, { portable: true });
  mkdirSync(output, { recursive: true });
  await create({ file, cwd: scratch, gzip: true, portable: true }, [FOLDER]);
  console.log(file);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
