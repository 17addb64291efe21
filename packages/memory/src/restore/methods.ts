import type { Core } from "../core.js";
import type { RestoreResult, ResumeResult } from "./schemas.js";

/** Options of `Memory.restore`. */
export interface RestoreOptions {
  /** The directory in which the session will go on. Default: the one that it ran in. */
  cwd?: string;
}

/** Going on with a session in its own client. */
export interface RestoreMethods {
  /** The client's command that goes on with a session. It runs nothing and writes nothing. */
  resume(session: string): Promise<ResumeResult>;
  /** Writes an archived session back where its client looks for it. It never overwrites a file. */
  restore(session: string, options?: RestoreOptions): Promise<RestoreResult>;
}

export function restoreMethods({ readable }: Core): RestoreMethods {
  return {
    resume: async (session) => (await import("./resume.js")).resume(await readable(), session),
    restore: async (session, options = {}) =>
      (await import("./restore.js")).restore(await readable(), session, options),
  };
}
