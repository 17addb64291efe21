import { size } from "../core/text/format.js";
import { exportOptions } from "../features/export/options.js";
import { importSessionText } from "../features/export/text.js";
import { handoffOptions, treeOptions } from "../features/lineage/options.js";
import { diffText, treeText } from "../features/lineage/text.js";
import { restoreOptions } from "../features/restore/options.js";
import { restoreText } from "../features/restore/text.js";
import { operation, reading, viewing } from "./operation.js";

export const trace = {
  /** The origin of a session, by default the calling agent's, and all that descends from it: forks, rewinds, compactions and sub-agents. */
  tree: operation(async () => reading((await import("../features/lineage/tree.js")).tree), {
    effect: "reads",
    summary: "Show a session's origin, forks, rewinds and sub-agents",
    examples: ["tree f30b7a7f", "tree f30b7a7f --format mermaid", "tree f30b7a7f --output tree.png"],
    operands: [{ name: "session", isOptional: true, mayBeBlank: true }],
    options: treeOptions,
    text(tree, { style }) {
      if (tree.output) return `Wrote ${tree.output}`;
      return tree.format === "json" ? JSON.stringify(tree, null, 2) : (tree.content ?? treeText(tree, style));
    },
    framed: "content",
    found: ({ nodes }) => nodes.length,
  }),
  /** The start that two sessions share, and what each did after it. */
  diff: operation(async () => reading((await import("../features/lineage/diff.js")).diff), {
    effect: "reads",
    summary: "Compare two branches of a session",
    examples: ["diff f30b7a7f 799eac47"],
    operands: [
      { name: "first session", shown: "a" },
      { name: "second session", shown: "b" },
    ],
    text: diffText,
  }),
  /** A brief from which any agent can go on with the work of some sessions, by default the calling agent's. */
  handoff: operation(async () => reading((await import("../features/lineage/handoff.js")).handoff), {
    effect: "reads",
    summary: "Write a brief from which any agent can go on",
    examples: ["handoff f30b7a7f", "handoff f30b7a7f 799eac47 --output HANDOFF.md"],
    operands: [{ name: "session", kind: "list", isOptional: true }],
    options: handoffOptions,
    text: ({ output, text }) => (output ? `Wrote ${output}` : text),
    framed: "text",
    found: ({ sessions }) => sessions.length,
  }),
  /** A whole session as one document, masked by today's redaction rules. `json` and `jsonl` can be imported. */
  export: operation(async () => reading((await import("../features/export/export.js")).exportSession), {
    effect: "reads",
    summary: "Write a whole session as Markdown, HTML or JSON",
    examples: ["export f30b7a7f --no-tools", "export f30b7a7f --format html --output session.html"],
    operands: [{ name: "session" }],
    options: exportOptions,
    text: ({ content, output, bytes }) => content ?? `Wrote ${output} (${size(bytes)})`,
    verbatim: "content",
    warnings: ({ warnings, ancestors }) =>
      ancestors.length === 0
        ? warnings
        : [
            ...warnings,
            `This export also holds what it was forked from, up to the fork: ${ancestors.join(", ")}.`,
          ],
  }),
  /** Adds a JSON or JSONL export to the archive and the index. A file with any fault changes nothing. */
  importSession: operation(async () => (await import("../features/export/import.js")).importSession, {
    effect: "writes",
    summary: "Add a session that was exported as JSON or JSONL",
    examples: ["import session session.json"],
    operands: [{ name: "file" }],
    text: importSessionText,
  }),
  /** The client's command that goes on with a session. It runs nothing and writes nothing. */
  resume: operation(async () => reading((await import("../features/restore/resume.js")).resume), {
    effect: "reads",
    summary: "Print the client's command that goes on with a session",
    examples: ["resume f30b7a7f"],
    operands: [{ name: "session" }],
    text: ({ command }) => command,
  }),
  /** Writes an archived session back where its client looks for it. It never overwrites a file. */
  restore: operation(async () => reading((await import("../features/restore/restore.js")).restore), {
    effect: "extends",
    summary: "Give a client back a session that it deleted",
    examples: ["restore f30b7a7f", "restore f30b7a7f --cwd ."],
    operands: [{ name: "session" }],
    options: restoreOptions,
    text: restoreText,
  }),
};

/** For programs that show history piece by piece. */
export const browse = {
  /** Lists the turns of a session or sub-agent from the index, so it stays quick however long the session is. */
  outline: operation(async () => viewing((await import("../features/browse/outline.js")).outlineOf), {
    effect: "reads",
    operands: [{ name: "session" }],
  }),
  /** The turns of a session or sub-agent that hold a text, whatever its case, spacing and Markdown marks. */
  locate: operation(async () => viewing((await import("../features/browse/locate.js")).locate), {
    effect: "reads",
    operands: [{ name: "session" }, { name: "text" }],
  }),
  /** The images that the transcript holds at a ref: those of a tool's result, or else those of the turn's prompt. */
  images: operation(async () => viewing((await import("../features/browse/images.js")).imagesAt), {
    effect: "reads",
    operands: [{ name: "ref" }],
  }),
  /** Words of the history that complete the start of one. It takes at least two letters. */
  suggest: operation(async () => viewing((await import("../features/browse/suggest.js")).completionsOf), {
    effect: "reads",
    operands: [{ name: "start of a word", mayBeBlank: true }],
  }),
};
