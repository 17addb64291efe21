// Searches your own documents with @backtrail/ranking alone, and scores one search against labels.
// Usage: node examples/rank-your-documents.mjs ["query" file...]
import { readFileSync } from "node:fs";
import { createTextIndex, scoreRanking } from "@backtrail/ranking";

const SAMPLES = [
  { id: "auth.md", text: "AuthProvider refreshes the token, and gives up at the retry limit of three." },
  { id: "staging.md", text: "On staging the retry limit is ten, because the auth provider is slow there." },
  { id: "billing.md", text: "Invoices are retried nightly. There is no limit on their size." },
  { id: "cache.md", text: "修复缓存错误后跑vitest通过" },
];

const [query, ...paths] = process.argv.slice(2);
const files = paths.map((path) => ({ id: path, text: readFileSync(path, "utf8") }));
const index = createTextIndex(files.length > 0 ? files : SAMPLES);

for (const typed of query ? [query] : ["auth_provider", '"retry limit" -staging', "缓存"]) {
  console.log(typed);
  for (const { document, score, snippet } of index.search(typed, { limit: 5, maxLength: 80 })) {
    // A file may hold control characters, which a terminal would obey.
    console.log(`  ${score.toFixed(2)}  ${document.id}  ${snippet}`.replace(/\p{Cc}/gu, " "));
  }
}

if (!query) {
  const ranked = index.search("how often do we retry tokens?").map((hit) => hit.document.id);
  const grades = new Map([
    ["auth.md", 3],
    ["staging.md", 1],
  ]);
  console.log(`nDCG@10 of a labelled question: ${scoreRanking(ranked, grades).ndcg.toFixed(2)}`);
}
