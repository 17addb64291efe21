import { mkdirSync, mkdtempSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { removeTree } from "@backtrail/schema/files";

/** The bundled history is one file, because packing and copying would lose each transcript's time. */
type Bundle = { path: string; modifiedAt: number; text: string }[];

/** Unpacks the demo history into a home folder of its own. */
export function unpackDemo(): { home: string; remove(): void } {
  const home = mkdtempSync(join(tmpdir(), "backtrail-demo-"));
  const bundle: Bundle = JSON.parse(readFileSync(new URL("./demo.json", import.meta.url), "utf8"));
  for (const { path, modifiedAt, text } of bundle) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    utimesSync(file, modifiedAt / 1000, modifiedAt / 1000);
  }
  return { home, remove: () => removeTree(home) };
}
