// The first of these calls digests all history, which can take a while. Later ones bring that up to date.

import type { Core } from "../core/core.js";
import { recalled, step } from "../core/text/passage.js";
import {
  type CooccurrenceOptions,
  cooccurrenceOptions,
  fixOptions,
  maneuversOptions,
  relatedOptions,
} from "../features/activity/options.js";
import {
  cooccurrenceDot,
  cooccurrencePassage,
  maneuversPassage,
  relatedPassage,
} from "../features/activity/text/cooccurrence.js";
import { fixPassage, recurringPassage } from "../features/activity/text/fix.js";
import {
  graphFileOptions,
  graphNeighborsOptions,
  graphOptions,
  graphPlaybookOptions,
  graphSearchOptions,
  graphTimelineOptions,
  whyOptions,
} from "../features/graph/options.js";
import {
  graphFileText,
  graphNeighborsText,
  graphPlaybookText,
  graphRebuildText,
  graphSearchText,
  graphTimelineText,
} from "../features/graph/text/graph.js";
import { whyText } from "../features/graph/text/why.js";
import { operation, passage } from "./operation.js";

const warnings = ({ stale }: { stale: boolean }) =>
  stale ? ["The newest turns are missing: their digests cannot be written now."] : [];
const observationsIn = (groups: readonly { observations: readonly unknown[] }[]) =>
  groups.reduce((sum, { observations }) => sum + observations.length, 0);

export const explain = {
  /** Earlier failures with the same error, what mended them, and whether that held. With no error, those that keep coming back. */
  fix: operation(async () => (await import("../features/activity/fix.js")).fix, {
    effect: "reads",
    summary: "Find earlier failures with this error, and what mended them",
    examples: ['fix "connect ECONNREFUSED ::1:5432"', "fix - < failed-build.log", "fix --project shop-api"],
    operands: [{ name: "error", kind: "query", isOptional: true }],
    options: fixOptions,
    text: (found, display, _, [error]) =>
      passage(error === undefined ? recurringPassage : fixPassage)(found, display) +
      (found.fixes.length === 0 && error !== undefined && /^.{1,200}$/.test(error)
        ? step(display, "Search all history", "search", "--", error)
        : ""),
    warnings,
    found: ({ fixes }) => fixes.length,
  }),
  /** The projects that are distinctively worked on in the same days as this one. */
  related: operation(async () => (await import("../features/activity/related.js")).related, {
    effect: "reads",
    summary: "List the projects that are worked on in the same days as this one",
    examples: ["related shop-api", "related --json"],
    operands: [{ name: "project", isOptional: true }],
    options: relatedOptions,
    text: passage(relatedPassage),
    warnings,
    found: ({ related }) => related.length,
  }),
  /** A project's maneuvers, such as deploys and migrations; or who runs one, and with which commands. */
  maneuvers: operation(async () => (await import("../features/activity/maneuvers.js")).maneuvers, {
    effect: "reads",
    summary: "Show how a project is tested, built, run and deployed, or who runs a signal",
    examples: ["maneuvers shop-api", "maneuvers --signal deploy", "maneuvers infra --signal terraform"],
    operands: [{ name: "project", isOptional: true }],
    options: maneuversOptions,
    text: passage(maneuversPassage),
    warnings,
    found: ({ routines, signals }) => routines.length + signals.length,
  }),
  /** The whole co-occurrence graph of projects and signals. */
  cooccurrence: operation(
    async () => async (core: Core, options: CooccurrenceOptions) =>
      (await import("../features/activity/cooccurrence.js")).wholeGraph(core, options),
    {
      effect: "reads",
      summary: "Show or export the whole graph of projects and signals",
      examples: ["cooccurrence --json", "cooccurrence --dot"],
      options: cooccurrenceOptions,
      text: (graph, display, { dot, top = cooccurrenceOptions.top.default }) =>
        dot ? cooccurrenceDot(graph) : recalled(display, cooccurrencePassage(graph, top, display.style)),
      warnings,
    },
  ),
  /** The turns behind a change, each with its prompt, what came before and after, and whether it held. */
  why: operation(async () => (await import("../features/graph/why/why.js")).why, {
    effect: "reads",
    summary: "Show who made a change, what was asked, and whether it held",
    examples: [
      "why src/cart/total.ts",
      "why src/cart/total.ts:12-30",
      'why "#482"',
      "why HEAD~2",
      "why billing/retry.py --demo",
    ],
    operands: [{ name: "target", shown: "file[:lines] | commit | PR | ref" }],
    options: whyOptions,
    // `why "did we drop Redis"` is a question, which only a search can answer.
    text: (found, display) =>
      passage(whyText)(found, display) +
      (found.entries.length === 0 && /^[^/\\\n]+ [^/\\\n]+$/.test(found.target.slice(0, 200))
        ? step(display, "Search all history", "search", "--", found.target.slice(0, 200))
        : ""),
    framed: "diagram",
    found: ({ entries }) => entries.length,
  }),
  /** Finds observations in all projects. With no query it lists the newest. */
  graphSearch: operation(async () => (await import("../features/graph/queries.js")).graphSearch, {
    effect: "reads",
    summary: "Find decisions, findings and changes in all projects",
    examples: [
      "graph search retry limit",
      "graph search --project shop-api --since 7d",
      "graph search cache --claude-mem",
    ],
    operands: [{ name: "query", kind: "query", isOptional: true, mayBeBlank: true }],
    options: graphSearchOptions,
    text: passage(graphSearchText),
    framed: "diagram",
    found: ({ projects }) => observationsIn(projects),
  }),
  /** The nodes one or two edges away from an observation, a ref, a commit, a session or a file, the most telling first. */
  graphNeighbors: operation(async () => (await import("../features/graph/queries.js")).graphNeighbors, {
    effect: "reads",
    summary: "Show what led to something and what came of it, with evidence",
    examples: ["graph neighbors billing/retry.py --demo", "graph neighbors 42 --claude-mem --format mermaid"],
    operands: [{ name: "target", shown: "id | ref | commit | file" }],
    options: graphNeighborsOptions,
    text: passage(graphNeighborsText),
    framed: "diagram",
    found: ({ nodes }) => Math.max(nodes.length - 1, 0),
  }),
  /** A project's sessions with their observations, the oldest first. */
  graphTimeline: operation(async () => (await import("../features/graph/queries.js")).graphTimeline, {
    effect: "reads",
    summary: "List a project's sessions with what each found, decided and changed",
    examples: ["graph timeline shop-api --since 30d", "graph timeline shop-api --format dot"],
    operands: [{ name: "project", isOptional: true }],
    options: graphTimelineOptions,
    text: passage(graphTimelineText),
    framed: "diagram",
    found: ({ sessions }) => sessions.length,
  }),
  /** The observations that read or changed a file, in each project that has one of this name. */
  graphFile: operation(async () => (await import("../features/graph/queries.js")).graphFile, {
    effect: "reads",
    summary: "List who read and changed a file, in every project",
    examples: ["graph file src/server.ts"],
    operands: [{ name: "path" }],
    options: graphFileOptions,
    text: passage(graphFileText),
    framed: "diagram",
    found: ({ projects }) => observationsIn(projects),
  }),
  /** The runs of a playbook: the observations that carry its `playbook_id`. */
  graphPlaybook: operation(async () => (await import("../features/graph/queries.js")).graphPlaybook, {
    effect: "reads",
    summary: "List the runs of a playbook",
    examples: ["graph playbook release"],
    operands: [{ name: "playbook", shown: "id" }],
    options: graphPlaybookOptions,
    text: passage(graphPlaybookText),
    framed: "diagram",
    found: ({ runs }) => observationsIn(runs),
  }),
  /** Builds the graph anew, and counts it. */
  graphRebuild: operation(async () => (await import("../features/graph/queries.js")).graphRebuild, {
    effect: "reads",
    summary: "Build the causal graph anew",
    examples: ["graph rebuild"],
    options: graphOptions,
    text: graphRebuildText,
    found: ({ nodes }) => nodes,
  }),
};
