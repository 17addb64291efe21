import { readFileSync } from "node:fs";
import { BacktrailError, type ForgetOptions, type ForgetResult } from "@backtrail/memory";
import type { Command, MemoryCommand } from "../args/command.js";
import { ask, askPassphrase, hasPerson } from "../terminal/questions.js";
import { createStyle } from "../terminal/style.js";
import { backupText, doctorText, forgetText, redactText, syncText } from "../text/custody.js";

const doctor: MemoryCommand = {
  name: "doctor",
  summary: "Check the clients, the hooks, permissions and every checksum",
  effect: "writes",
  flags: { deep: { help: "Also unpack the archive, read the whole index and look for forgotten text" } },
  examples: ["doctor", "doctor --deep"],
  async run(memory, _, options) {
    const value = await memory.doctor(options);
    return {
      value,
      text: (display) => doctorText(value, display),
      ...(value.status === "damage" && { status: 1 }),
    };
  },
};

const sync: MemoryCommand = {
  name: "sync",
  operand: "folder",
  summary: "Exchange history with a folder that your machines share",
  effect: "writes",
  flags: {},
  examples: ["sync ~/Sync/backtrail"],
  async run(memory, folder, options) {
    const value = await memory.sync(folder, options);
    return { value, warnings: value.warnings, text: () => syncText(value) };
  },
};

const backup: MemoryCommand = {
  name: "backup",
  operand: "file",
  summary: "Write all history to one file, or merge such a file back in",
  effect: "writes",
  flags: {
    restore: { help: "Merge the file into the data folder" },
    encrypt: { help: "Encrypt with age, by a passphrase that is asked for or in BACKTRAIL_PASSPHRASE" },
    "passphrase-file": { value: "file", help: "Take the passphrase from this file's first line" },
    recipient: { value: "key", type: "list", help: "Encrypt to this age public key instead" },
    identity: { value: "file", help: "The age secret key, to restore such a backup" },
    force: { help: "Replace the file even if something in it would be lost" },
  },
  examples: ["backup history.age --encrypt", "backup --restore history.age"],
  async run(memory, file, options) {
    const passphrase = async (purpose: "encrypt" | "decrypt") => (hasPerson() ? askPassphrase(purpose) : "");
    const value = await memory.backup(file, { ...options, passphrase });
    return { value, warnings: value.warnings, text: () => backupText(value) };
  },
};

const forget: MemoryCommand = {
  name: "forget",
  summary: "Remove a session, a project, a period or a text for good",
  effect: "writes",
  flags: {
    session: {
      value: "id",
      type: "list",
      help: "This session, its later turns, and its forks' copies of it",
    },
    project: { value: "name", type: "list", help: "This project's sessions and events, up to now" },
    before: { value: "time", help: "Sessions that ended before this time, and earlier events" },
    text: { value: "text", help: "This text in any form, or one secret a line. - reads standard input" },
    "dry-run": { help: "Only show what would go" },
    yes: { help: "Do not ask" },
  },
  examples: [
    "forget --session 3f2a91c4 --dry-run",
    "forget --before 2026-01-01",
    "forget --text - --yes < leaked.txt",
  ],
  async run(memory, _, { yes, ...options }: ForgetOptions & { yes?: boolean }) {
    if (options.text === "-")
      options.text = hasPerson() ? await ask("Text to forget: ", { isSecret: true }) : readFileSync(0);
    const value = await memory.forget({ ...options, confirm: yes ? undefined : confirm });
    const hasFailed = value.status === "declined" || value.remaining.length > 0;
    return {
      value,
      warnings: value.warnings,
      text: (display) => forgetText(value, display),
      ...(hasFailed && { status: 1 }),
    };
  },
};

async function confirm(preview: ForgetResult): Promise<boolean> {
  if (!hasPerson()) {
    throw new BacktrailError(
      "invalid_argument",
      "Forgetting cannot be undone, and there is no terminal to ask on. See what would go with --dry-run, then add --yes.",
    );
  }
  const style = createStyle(false);
  const shown = forgetText(preview, { style, columns: Infinity, program: "backtrail", isDemo: false });
  // A progress bar may stand on the line.
  process.stderr.write(`\r\x1b[K${style.finish(shown)}\n`);
  return /^y(?:es)?$/i.test(
    (await ask("Forget it for good, here and on every machine that syncs? [y/N] ")).trim(),
  );
}

const redact: MemoryCommand = {
  name: "redact",
  summary: "Apply today's redaction rules to what is stored already",
  effect: "writes",
  flags: { "dry-run": { help: "Only show what would change" } },
  examples: ["redact --dry-run", "redact"],
  async run(memory, _, options) {
    const value = await memory.redact(options);
    return { value, warnings: value.warnings, text: () => redactText(value) };
  },
};

export const custodyCommands: Command[] = [doctor, sync, backup, forget, redact];
