import { mkdirSync, realpathSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { claudeFiles } from "./render/claude.mjs";
import { codexFiles } from "./render/codex.mjs";
import { copilotFiles } from "./render/copilot.mjs";
import { playSessions } from "./render/play.mjs";
import { queryFiles } from "./render/queries.mjs";

/**
 * Writes the demo history under `outDir`, which then serves as a home folder, and the query files
 * beside it. Every run writes the same bytes. A faulty script throws before anything is written.
 *
 * @param {string} outDir - Made if missing. Nothing in it is removed.
 * @returns {{ sessions: number, files: number, bytes: number }} What was written.
 */
export function renderDemo(outDir) {
  const sessions = playSessions(new URL("sessions/", import.meta.url));
  const by = (provider) => sessions.filter((session) => session.provider === provider);
  const files = [
    ...claudeFiles(by("claude")),
    ...codexFiles(by("codex")),
    ...copilotFiles(by("copilot")),
    ...queryFiles(new URL("queries/", import.meta.url), sessions),
  ];
  let bytes = 0;
  for (const { path, text, modified } of files) {
    const target = join(outDir, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    if (modified) utimesSync(target, new Date(modified), new Date(modified));
    bytes += Buffer.byteLength(text);
  }
  return { sessions: sessions.length, files: files.length, bytes };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  if (process.argv.length !== 3) {
    console.error("Usage: node render.mjs <outDir>");
    process.exit(2);
  }
  try {
    const { sessions, files, bytes } = renderDemo(process.argv[2]);
    console.log(`Wrote ${sessions} sessions to ${process.argv[2]} (${files} files, ${bytes} bytes)`);
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
