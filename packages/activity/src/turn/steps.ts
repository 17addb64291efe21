import type { FaultKind } from "../failures/forms.js";

/** What all actions of a turn have. */
export interface Step {
  /** The position of its tool call in the turn. */
  step: number;
  /** Epoch milliseconds. */
  time: number | null;
  /** The address of its tool call. */
  ref: string;
}

/** A file that was read or changed. */
export interface FileStep extends Step {
  /** Relative to the project's checkout, whichever worktree that was. Absolute when it lies outside. */
  path: string;
  /** The most telling lines that a change added, trimmed. */
  added?: string[];
  /** The same for those that it took out. */
  removed?: string[];
  /** More of both, for a change that follows an error, since the line that mends it may be a short one. */
  fuller?: { added?: string[]; removed?: string[] };
}

/** What went wrong, by an output or a prompt. */
export interface Faults {
  /** The lines that say so. Those of a command are its own, or those of the log that it showed. */
  errors?: string[];
  /** For each of those lines, the kind of check that reported it, and the file and the code that it points at. */
  origins?: { kind: FaultKind; file?: string; source?: string }[];
}

/** The start of a reply that followed an error. */
export interface Remark extends Step {
  text: string;
}

/** A command that ran. */
export interface CommandStep extends Step, Faults {
  /** Without a leading `cd`, and cut to 1,000 characters. */
  command: string;
  /** Only where `command` was cut: the program calls of all of it. */
  calls?: string;
  /** Absolute. Empty when unknown. */
  directory: string;
  /** Null when the client recorded none. */
  exitCode: number | null;
  /** Null when unknown. A pipe can hide a failure from the exit code, so the output counts too. */
  ok: boolean | null;
  /** What shows that it passed: a test runner's total, a compiler's or linter's last word, or an exit code that nothing hid. */
  proof?: "tests" | "check" | "exit";
  /** Only where it showed errors: the position of the last call that gave its output. */
  shownAt?: number;
  /** The signatures of the errors that it printed although it passed. */
  noise?: string[];
}

/** A commit that git reported. */
export interface CommitStep extends Step {
  /** As git printed it, so often abbreviated. */
  sha: string;
  /** The first line of its message. */
  subject: string;
  /** Null on a detached HEAD. */
  branch: string | null;
}

/** What was done, in a turn or by the account of an event. */
export interface Steps {
  /** Each file once. */
  reads: FileStep[];
  /** One for each call and file. */
  changes: FileStep[];
  /** Those that the user refused are left out. */
  commands: CommandStep[];
  /** In the order in which they were made. */
  commits: CommitStep[];
}
