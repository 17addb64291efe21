import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { renderDemo } from "./render.mjs";

/** Writes the clients' folders as the one file that `--demo` unpacks. */
export async function bundleDemo(file) {
  const home = mkdtempSync(join(tmpdir(), "backtrail-demo-"));
  try {
    await renderDemo(home);
    const files = readdirSync(home, { recursive: true })
      .filter((path) => path.startsWith(".") && statSync(join(home, path)).isFile())
      .sort()
      .map((path) => ({
        path: path.replaceAll(sep, "/"),
        modifiedAt: Math.round(statSync(join(home, path)).mtimeMs),
        text: readFileSync(join(home, path), "utf8"),
      }));
    writeFileSync(file, JSON.stringify(files));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
