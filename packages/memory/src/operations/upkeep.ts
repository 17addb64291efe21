// After a kill at any point of one of these, the same call again ends as a clean one would have.

import type { Core } from "../core/core.js";
import type { TaskOptions } from "../core/options/task.js";
import type { IndexResult, RebuildResult } from "../core/refresh-schemas.js";
import { counted, size } from "../core/text/format.js";
import { backupOptions } from "../features/backup/options.js";
import { backupText } from "../features/backup/text.js";
import { doctorOptions } from "../features/doctor/options.js";
import { doctorText } from "../features/doctor/text.js";
import { type EmbedOptions, embedOptions } from "../features/embed/options.js";
import { type EvalOptions, evalOptions } from "../features/eval/options.js";
import { evalText } from "../features/eval/text.js";
import { forgetOptions, redactOptions } from "../features/forget/options.js";
import { forgetText, redactText } from "../features/forget/text.js";
import { indexStats } from "../features/stats/index-stats.js";
import { statsText } from "../features/stats/index-text.js";
import { syncText } from "../features/sync/text.js";
import { inTurn, operation, reading } from "./operation.js";

const stats = reading((workspace) => workspace.read((view) => indexStats(view, workspace.isInMemory)));

const ownCommits = async (core: Core, depth: "quick" | "thorough", task: TaskOptions) =>
  (await import("../features/import/own-commits.js")).takeInOwnCommits(core, depth, task);

const linkGraph = async (core: Core, task: TaskOptions) =>
  (await import("../features/graph/upkeep.js")).keepGraphCurrent(core, task);

/** What `upkeep` does after its refresh. */
const UPKEEP_STEPS: readonly ((core: Core, task: TaskOptions) => Promise<void>)[] = [
  (core, task) => ownCommits(core, "quick", task),
  linkGraph,
  async ({ workspace }) => (await import("../features/wiki/update.js")).updateWiki(workspace),
];

export const upkeep = {
  /** Checks the clients, the hooks and the data folder, and changes nothing. */
  doctor: operation(async () => inTurn((await import("../features/doctor/doctor.js")).doctor), {
    effect: "writes",
    summary: "Check the clients, the hooks, permissions and every checksum",
    examples: ["doctor", "doctor --deep"],
    options: doctorOptions,
    text: doctorText,
    hasFailed: ({ status }) => status === "damage",
  }),
  /** Exchanges the archive and the events with a folder that several machines share. */
  sync: operation(async () => inTurn((await import("./stored-history.js")).sync), {
    effect: "writes",
    summary: "Exchange history with a folder that your machines share",
    examples: ["sync ~/Sync/backtrail"],
    operands: [{ name: "folder" }],
    text: syncText,
  }),
  /** Writes the archive, the events, the wiki and config.json to one file, or with `restore` merges such a file in. */
  backup: operation(async () => inTurn((await import("./stored-history.js")).backup), {
    effect: "writes",
    summary: "Write all history to one file, or merge such a file back in",
    examples: ["backup history.age --encrypt", "backup --restore history.age"],
    operands: [{ name: "file" }],
    options: backupOptions,
    text: backupText,
  }),
  /** Removes something for good, here and on every machine that syncs. It cannot be undone. */
  forget: operation(async () => inTurn((await import("./stored-history.js")).forget), {
    effect: "writes",
    summary: "Remove a session, a project, a period or a text for good",
    examples: [
      "forget --session 3f2a91c4 --dry-run",
      "forget --before 2026-01-01",
      "forget --text - --yes < leaked.txt",
    ],
    options: forgetOptions,
    text: forgetText,
    hasFailed: ({ status, remaining }) => status === "declined" || remaining.length > 0,
  }),
  /** Applies today's redaction rules to all that is stored. */
  redact: operation(async () => inTurn((await import("./stored-history.js")).redact), {
    effect: "writes",
    summary: "Apply today's redaction rules to what is stored already",
    examples: ["redact --dry-run", "redact"],
    options: redactOptions,
    text: redactText,
  }),
  /** A refresh that looks at every source and archive file, and waits up to two minutes for another writer. */
  index: operation(
    async () =>
      async (core: Core, options: TaskOptions): Promise<IndexResult> => {
        const refresh = await core.write("thorough", options, "person");
        await ownCommits(core, "thorough", options);
        await linkGraph(core, options);
        return { ...(await stats(core)), refresh };
      },
    {
      effect: "writes",
      summary: "Archive and index what is new (reading commands do this too)",
      examples: ["index", "index stats", "index rebuild"],
      text: (result) =>
        `${result.refresh.bytes > 0 ? `Took in ${size(result.refresh.bytes)}.` : "No new transcript text."}\n${statsText(result)}`,
      warnings: ({ refresh }) => refresh.warnings,
    },
  ),
  /** How much is indexed, and what was left out. */
  indexStats: operation(async () => stats, {
    effect: "reads",
    summary: "Show what is indexed, and what was left out",
    examples: ["index stats --json"],
    text: statsText,
  }),
  /** Builds the index anew, from the archive and then from the clients' files. */
  indexRebuild: operation(
    async () =>
      async (core: Core, options: TaskOptions): Promise<RebuildResult> => {
        const { warnings } = await core.write("rebuild", options, "person");
        return { status: "rebuilt", stats: await stats(core), warnings };
      },
    {
      effect: "writes",
      summary: "Build the index anew from the archive, then the clients' files",
      examples: ["index rebuild"],
      text: ({ stats }) => `Rebuilt the index.\n${statsText(stats)}`,
    },
  ),
  /** What hooks run in the background: a refresh, the user's new commits, and an update of the graphs, the wiki and the vectors where they exist. */
  upkeep: operation(
    async () => async (core: Core, options: TaskOptions) => {
      const result = await core.write("quick", options);
      // The process that holds the lock goes on to do this.
      if (result.status === "busy") return result;
      for (const step of UPKEEP_STEPS) await step(core, options);
      // This comes last, since it waits for another program.
      const warnings = core.workspace.settings.config.embedder
        ? await (await import("../features/embed/runs.js")).keepVectorsCurrent(core.workspace, options)
        : [];
      return { ...result, warnings: [...result.warnings, ...warnings] };
    },
    {
      effect: "writes",
      summary: "Refresh, add your commits, and update the graphs, the wiki and the vectors (hooks run this)",
      examples: ["upkeep"],
      text: ({ status }) => (status === "busy" ? "Another process is at it." : "Up to date."),
    },
  ),
  /** Sends text that has no vector yet to the embedder that config.json names. */
  embed: operation(
    async () => async (core: Core, options: EmbedOptions) =>
      (await import("../features/embed/runs.js")).embed(core.workspace, options),
    {
      effect: "extends",
      summary: "Embed new history for hybrid search, with the embedder in config.json",
      examples: ["embed", "embed --since 3mo", "embed --reset"],
      options: embedOptions,
      text: ({ embedded, total, dimensions, model }) =>
        `Embedded ${counted(embedded, "text")}. The store has ${counted(total, "vector")} of ${dimensions} dimensions from ${model}.`,
    },
  ),
  /** Scores the labelled queries of a file, or of a folder of files, against this history. */
  eval: operation(
    async () =>
      reading(async (workspace, file: string, options: EvalOptions) =>
        (await import("../features/eval/evaluate.js")).evaluate(
          workspace,
          (await import("./searching.js")).quietSearch(workspace),
          file,
          options,
        ),
      ),
    {
      effect: "reads",
      summary: "Score labelled queries against your history",
      examples: ["eval my-queries.jsonl", "eval truth/ --mode keyword"],
      operands: [{ name: "file" }],
      options: evalOptions,
      text: evalText,
    },
  ),
};
