import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { oneOf, someOf } from "../command/flags.js";
import { inCheckout, typedPath, withFolder } from "../command/folders.js";
import { progress, runCommand, UsageError } from "../command/run.js";
import { evaluateDemo } from "./demo-set.js";
import { answerSet } from "./public-set.js";
import { realTable, scoreRealHistory } from "./real-history.js";
import {
  demoRows,
  PUBLIC_TARGETS,
  type PublicSet,
  publicRows,
  type RelevanceRow,
  relevanceTable,
} from "./report.js";

const SETS = [...(Object.keys(PUBLIC_TARGETS) as PublicSet[]), "demo" as const];

const USAGE = `Usage: npm run bench:relevance -- [options]

  --set NAME,...  ${SETS.join(", ")} (default: all)
  --half HALF     tuning, heldout or all (default)
  --history DIR   Score this home folder of real transcripts instead of the sets. It is only read
  --labels FILE   The labels of that history (default: labels.jsonl in it)
  --keep DIR      Keep homes, indexes and rankings here, and reuse the homes and indexes
  --json          Print JSON`;

await runCommand(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      set: { type: "string" },
      half: { type: "string", default: "all" },
      history: { type: "string" },
      labels: { type: "string" },
      keep: { type: "string" },
      json: { type: "boolean" },
    },
  });
  if (values.history !== undefined) {
    if (values.set !== undefined) throw new UsageError("Give either --history or --set, not both.");
    const home = typedPath(values.history);
    const labels = values.labels === undefined ? join(home, "labels.jsonl") : typedPath(values.labels);
    progress(`Scoring ${home}...`);
    // Each history has a data folder of its own, since an archive keeps all that it was ever shown.
    const data = `history-${encodeURIComponent(home)}`;
    const scores = await withFolder(values.keep, (folder) =>
      scoreRealHistory(home, labels, join(folder, data)),
    );
    return console.log(values.json ? JSON.stringify(scores, null, 2) : realTable(scores));
  }
  if (values.labels !== undefined) throw new UsageError("--labels needs --history.");
  const sets = someOf("--set", values.set, SETS);
  const half = oneOf("--half", values.half, ["tuning", "heldout", "all"] as const);
  const rows: RelevanceRow[] = [];
  const skipped: { set: string; reason: string }[] = [];

  await withFolder(values.keep, async (folder) => {
    for (const set of sets) {
      const source = `../shared/eval/${set}`;
      if (set === "demo") {
        for (const each of half === "all" ? (["tuning", "heldout"] as const) : [half]) {
          progress(`Scoring demo (${each})...`);
          const result = await evaluateDemo(join(folder, set), each);
          for (const warning of result.warnings) progress(warning);
          writeFileSync(join(folder, `demo-${each}.json`), `${JSON.stringify(result, null, 2)}\n`);
          rows.push(...demoRows(each, result));
        }
      } else if (existsSync(inCheckout(source))) {
        progress(`Scoring ${set} (${half})...`);
        const answers = await answerSet(inCheckout(source), join(folder, set), half);
        const lines = answers.map(({ query, ranked }) => `${JSON.stringify({ ...query, ranked })}\n`);
        writeFileSync(join(folder, `${set}-${half}.jsonl`), lines.join(""));
        rows.push(...publicRows(set, half, answers));
      } else skipped.push({ set, reason: `${source} is absent` });
    }
  });

  if (values.json) return console.log(JSON.stringify({ rows, skipped }, null, 2));
  if (rows.length > 0) console.log(relevanceTable(rows));
  if (rows.some(({ target, passed }) => target !== null && passed === null))
    console.log("\nTargets are judged only on whole public sets, and on the demo's held-out half.");
  for (const { set, reason } of skipped) console.log(`Skipped ${set}: ${reason}.`);
});
