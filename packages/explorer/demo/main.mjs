// Usage: node demo/main.mjs [folder]. Writes the Explorer as a static site on the demo history.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { openMemory, providerNames } from "@backtrail/memory";
import { renderDemo } from "../../cli/demo/render.mjs";
import { recordHistory } from "./record.mjs";

const [named] = process.argv.slice(2);
// npm runs a workspace's script in that workspace, and says in INIT_CWD where it was typed.
const folder = resolve(process.env.INIT_CWD ?? ".", named ?? "backtrail-demo");
if (existsSync(folder) && readdirSync(folder).length > 0) {
  console.error(`${folder} is not empty. Name another folder, or remove this one.`);
  process.exit(1);
}

/** A static host sends no headers of ours, so the page states its policy itself. */
const HEAD = `<meta name="backtrail-demo" content="history.json" />
    <meta name="backtrail-providers" content="${JSON.stringify(await providerNames()).replaceAll('"', "&quot;")}" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'" />
    <title>`;

const home = mkdtempSync(join(tmpdir(), "backtrail-demo-"));
try {
  await renderDemo(home);
  const memory = await openMemory({ env: { HOME: home, TZ: "UTC" }, ephemeral: true });
  await memory.refresh();
  cpSync(fileURLToPath(new URL("../dist/page", import.meta.url)), folder, { recursive: true });
  const page = join(folder, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace("<title>", HEAD));
  // The temporary home is no part of the story.
  const write = (name, value) =>
    writeFileSync(
      join(folder, name),
      JSON.stringify(value).replaceAll(JSON.stringify(home).slice(1, -1), "/home/dev"),
    );
  mkdirSync(join(folder, "answers"));
  await recordHistory(memory, write);
  await memory.close();
  console.log(`Wrote the demo to ${folder}. Serve that folder with any static host.`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
