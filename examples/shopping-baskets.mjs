// Finds which groceries go together, with @backtrail/cooccurrence alone.
// Usage: node examples/shopping-baskets.mjs [file]   (one basket a line, with commas between its items)
import { readFileSync } from "node:fs";
import { cooccurrence, isStable } from "@backtrail/cooccurrence";

const SAMPLES = [
  [9, "milk, bread"],
  [6, "milk, bread, eggs"],
  [5, "milk, pasta, tomatoes, basil"],
  [4, "milk, gin, tonic"],
  [3, "milk, eggs, tomatoes"],
  [2, "bread, pasta, tomatoes"],
  [2, "bread, eggs"],
].flatMap(([count, basket]) => Array(count).fill(basket));

const [path] = process.argv.slice(2);
const lines = path ? readFileSync(path, "utf8").split("\n") : SAMPLES;
const baskets = lines
  .map((line) => line.split(",").flatMap((item) => item.trim() || []))
  .filter((items) => items.length > 0);

const { edges, nodes } = cooccurrence(baskets);
// Milk is in nearly every basket, so it has the highest counts, and goes with nothing in particular.
const report = [
  `${baskets.length} baskets. Bought most: ${nodes[0]?.id ?? "nothing"}.`,
  ...edges
    .filter(isStable)
    .map(
      ({ a, b, k, expected, llr }) => `${a} + ${b}: ${k} baskets, where chance gives ${expected} (G² ${llr})`,
    ),
];
// A file may hold control characters, which a terminal would obey.
for (const line of report) console.log(line.replace(/\p{Cc}/gu, " "));
