import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@backtrail/testing/temporary";

/** A temporary home that lasts for one test. */
export function scratchHome() {
  const home = temporaryFolder();
  const data = join(home, ".backtrail");
  const write = (name, text) => {
    mkdirSync(dirname(join(data, name)), { recursive: true });
    writeFileSync(join(data, name), text);
    return join(data, name);
  };
  return { home, data, env: { HOME: home }, write };
}
