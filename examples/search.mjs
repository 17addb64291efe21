// Searches your agents' history with the library, and opens the turn of the best hit.
// Like the CLI, it first archives and indexes what is new, in ~/.backtrail.
//
//   node examples/search.mjs "retry limit"
import { openMemory } from "@backtrail/memory";

const query = process.argv.slice(2).join(" ");
if (!query) {
  console.error('Usage: node examples/search.mjs "<query>"');
  process.exit(2);
}

// Transcripts can hold terminal escapes.
const print = (line) => console.log(line.replace(/\p{Cc}+/gu, " "));

const memory = await openMemory();
try {
  await memory.refresh();
  const found = await memory.search(query, { limit: 5, hitsPerSession: 2 });
  print(`${found.totalHits} hits in ${found.sessionsSearched} sessions, confidence ${found.confidence}`);
  for (const { title, project, hits } of found.results) {
    print(`${title} (${project})`);
    for (const { kind, snippet } of hits) print(`  ${kind}: ${snippet}`);
  }

  const best = found.results[0]?.hits[0];
  if (best) {
    const opened = await memory.context(best.ref);
    print(`The best hit is ${best.ref}`);
    // A ref can also name an event, which has no prompt.
    if (opened.userMessage) print(`Its turn began: ${opened.userMessage.slice(0, 200)}`);
  }
} finally {
  await memory.close();
}
