import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A temporary home that lasts for one test. */
export function scratchHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "backtrail-schema-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const data = join(home, ".backtrail");
  const write = (name, text) => {
    mkdirSync(dirname(join(data, name)), { recursive: true });
    writeFileSync(join(data, name), text);
    return join(data, name);
  };
  return { home, data, env: { HOME: home }, write };
}
