// An ephemeral memory without a wiki builds one in memory, at the first call.

import {
  wikiBuildOptions,
  wikiPagesOptions,
  wikiPendingOptions,
  wikiQueryOptions,
  wikiReadOptions,
  wikiWriteOptions,
} from "../features/wiki/options.js";
import {
  ephemerisText,
  wikiAnswerText,
  wikiApplyText,
  wikiBuildText,
  wikiCheckText,
  wikiDigestText,
  wikiInstructionsText,
  wikiPagesText,
  wikiPageText,
  wikiPendingText,
} from "../features/wiki/text.js";
import { operation, reading } from "./operation.js";

export const wiki = {
  /** Writes the pages that can be quoted and counted from history. It reads only what has changed since the last time. */
  wikiBuild: operation(async () => reading((await import("../features/wiki/build.js")).build), {
    effect: "reads",
    summary: "Write cited pages of decisions, projects, files and topics",
    examples: ["wiki build", "wiki build --demo"],
    options: wikiBuildOptions,
    text: wikiBuildText,
  }),
  /** Finds the passages that answer a question, or says that none does. */
  wikiQuery: operation(async () => reading((await import("../features/wiki/pages.js")).query), {
    effect: "reads",
    summary: "Find the passages of the wiki that answer a question",
    examples: ['wiki query "why did we drop Redis?"'],
    operands: [{ name: "question", kind: "query" }],
    options: wikiQueryOptions,
    text: wikiAnswerText,
    found: ({ passages }) => passages.length,
  }),
  /** Lists the pages. */
  wikiPages: operation(async () => reading((await import("../features/wiki/pages.js")).listPages), {
    effect: "reads",
    summary: "List the wiki's pages",
    examples: ["wiki pages"],
    options: wikiPagesOptions,
    text: wikiPagesText,
    found: ({ pages }) => pages.length,
  }),
  /** Opens a page by its path, its title or the ref of a search hit. */
  wikiShow: operation(async () => reading((await import("../features/wiki/pages.js")).showPage), {
    effect: "reads",
    summary: "Print one page, by its path or title",
    examples: ["wiki show decisions", "wiki show topics/retry-limit.md"],
    operands: [{ name: "page" }],
    text: wikiPageText,
  }),
  /** Finds dead links, citations that do not resolve, uncited claims and open conflicts. */
  wikiCheck: operation(async () => reading((await import("../features/wiki/check.js")).check), {
    effect: "reads",
    summary: "Find dead links, bad citations, uncited claims and open conflicts",
    examples: ["wiki check"],
    text: wikiCheckText,
    hasFailed: ({ faults }) => faults.length > 0,
  }),
  /** Lists the sessions and documents that no agent has ingested as they stand. */
  wikiPending: operation(async () => reading((await import("../features/wiki/pending.js")).pending), {
    effect: "reads",
    summary: "List the sessions and notes that no agent has ingested",
    examples: ["wiki pending --since 7d", "wiki pending ~/notes"],
    options: wikiPendingOptions,
    text: wikiPendingText,
    found: ({ units }) => units.length,
  }),
  /** One page of what is new in a unit, with a ref for each entry. */
  wikiRead: operation(async () => reading((await import("../features/wiki/read.js")).read), {
    effect: "reads",
    summary: "Print what is new in a session or a note, with refs to cite",
    examples: ["wiki read f30b7a7f", "wiki read ~/notes/retries.md --page 2"],
    operands: [{ name: "unit" }],
    options: wikiReadOptions,
    text: wikiDigestText,
    found: ({ entries }) => entries.length,
  }),
  /** What an agent should record, and in which format. */
  wikiInstructions: operation(async () => reading((await import("../features/wiki/pages.js")).instructions), {
    effect: "writes",
    summary: "Print what an agent should record, and the format of operations",
    examples: ["wiki instructions"],
    text: wikiInstructionsText,
  }),
  /** Checks `{unit, cursor, operations}`, or that as JSON text, and then writes all of its pages and the unit's cursor, or nothing. */
  wikiApply: operation(async () => reading((await import("../features/wiki/apply.js")).apply), {
    effect: "extends",
    summary: "Write an agent's page operations, from a file or standard input",
    examples: ["wiki apply operations.json --dry-run", "wiki apply < operations.json"],
    operands: [{ name: "batch", kind: "data" }],
    options: wikiWriteOptions,
    text: wikiApplyText,
  }),
  /** Copies the pages, sources and instructions of ephemeris, from its folder or its config file. */
  importEphemeris: operation(
    async () => reading((await import("../features/wiki/ephemeris.js")).importEphemeris),
    {
      effect: "writes",
      summary: "Take over the wiki and the sources of ephemeris",
      examples: ["import ephemeris", "import ephemeris ~/old-wiki --dry-run"],
      operands: [{ name: "path", isOptional: true }],
      options: wikiWriteOptions,
      text: ephemerisText,
    },
  ),
};
