import { readFileSync } from "node:fs";
import { BacktrailError, type ForgetResult } from "@backtrail/memory";
import { OPERATIONS, type OperationName } from "@backtrail/memory/operations";
import { decodeText } from "@backtrail/schema/files";
import { usageError } from "@backtrail/schema/options";
import type { MemoryCommand } from "../args/command.js";
import { displayOf } from "../terminal/display.js";
import { ask, askPassphrase, hasPerson } from "../terminal/questions.js";
import { createStyle } from "../terminal/style.js";

/** Where a command takes more than its operation does: files, standard input and answers to questions. */
export const INPUTS: Readonly<Partial<Record<OperationName, Pick<MemoryCommand, "operands" | "prepare">>>> = {
  fix: {
    prepare: async ({ operands: [error], options }) => ({
      operands: [error === "-" ? await read("-") : error],
      options,
    }),
  },
  log: {
    prepare: ({ operands, options }) => ({
      operands,
      options:
        "summary" in options || "strike" in options || hasPerson()
          ? options
          : { ...options, lines: process.stdin },
    }),
  },
  backup: {
    prepare({ operands, options }) {
      const passphrase = async (purpose: "encrypt" | "decrypt") =>
        hasPerson() ? askPassphrase(purpose) : "";
      return { operands, options: { ...options, passphrase } };
    },
  },
  forget: {
    async prepare({ operands, options }) {
      if (options.text === "-")
        options.text = hasPerson() ? await ask("Text to forget: ", { isSecret: true }) : readFileSync(0);
      return { operands, options: { ...options, confirm } };
    },
  },
  wikiPending: {
    operands: [{ name: "path", kind: "list", isOptional: true }],
    prepare: ({ operands: [paths], options }) => ({ operands: [], options: { ...options, paths } }),
  },
  wikiApply: {
    operands: [{ name: "file", isOptional: true }],
    async prepare({ operands: [file], options }) {
      if (file === undefined && hasPerson())
        throw usageError("Give a file of operations, or send them to standard input.");
      return { operands: [await read(String(file ?? "-"))], options };
    },
  },
};

/** The text of a file, or for `-` of standard input. */
async function read(file: string): Promise<string> {
  try {
    const bytes = file === "-" ? Buffer.concat(await process.stdin.toArray()) : readFileSync(file);
    return decodeText(bytes);
  } catch (cause) {
    const message = `${file === "-" ? "Standard input" : file} cannot be read (${(cause as Error).message}). Check the path.`;
    throw new BacktrailError("source_not_found", message, { cause });
  }
}

async function confirm(preview: ForgetResult): Promise<boolean> {
  if (!hasPerson()) {
    throw usageError(
      "Forgetting cannot be undone, and there is no terminal to ask on. See what would go with --dry-run, then add --yes.",
    );
  }
  const style = createStyle(false);
  const shown = OPERATIONS.forget.text?.(preview, displayOf(style, Infinity), {}, []) ?? "";
  // A progress bar may stand on the line.
  process.stderr.write(`\r\x1b[K${style.finish(shown)}\n`);
  return /^y(?:es)?$/i.test(
    (await ask("Forget it for good, here and on every machine that syncs? [y/N] ")).trim(),
  );
}
