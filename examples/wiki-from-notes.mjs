// Ingests plain Markdown notes into a cited wiki, and asks it a question. It works in a temporary folder.
// An agent would read each digest and write the operations. Here, each note's first paragraph becomes a claim.
//
//   node examples/wiki-from-notes.mjs
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openMemory } from "@backtrail/memory";

const home = mkdtempSync(join(tmpdir(), "backtrail-notes-"));
const notes = join(home, "notes");
mkdirSync(notes);
writeFileSync(
  join(notes, "2026-03-04-retry-budget.md"),
  "# Retry budget\n\nA request gets three retries, since more made the March outage longer.\n",
);
writeFileSync(
  join(notes, "2026-05-12-queue.md"),
  "# Job queue\n\nJobs live in Postgres, so that they commit together with their data.\n",
);

const memory = await openMemory({ env: { HOME: home } });
try {
  for (const { unit } of (await memory.wikiPending({ paths: notes })).units) {
    const { title, cursor, entries } = await memory.wikiRead(unit);
    const overview = { text: entries[0].text.split("\n\n")[1], refs: [entries[0].ref] };
    const { created } = await memory.wikiApply({
      unit,
      cursor,
      operations: [{ type: "topic", name: title, overview }],
    });
    console.log(`Ingested ${unit}: created ${created.join(", ")}`);
  }
  console.log(`Pending now: ${(await memory.wikiPending({ paths: notes })).total}`);

  const { passages } = await memory.wikiQuery("How many retries does a request get?");
  for (const { page, text, refs } of passages) console.log(`${page}: ${text}\n  ${refs.join(" ")}`);
  console.log(`Faults: ${(await memory.wikiCheck()).faults.length}`);
} finally {
  await memory.close();
  rmSync(home, { recursive: true, force: true });
}
