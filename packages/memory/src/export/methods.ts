import type { Core } from "../core.js";
import type { TaskOptions } from "../refresh/options.js";
import type { ExportResult, ImportSessionResult } from "./schemas.js";

/** Options of `Memory.export`. */
export interface ExportOptions {
  /** Default: by the ending of `output`, else `md`. `json` and `jsonl` can be imported. */
  format?: "md" | "html" | "json" | "jsonl";
  /** A file to write, in place of returning the content. */
  output?: string;
  /** Replace `output` even if it is no earlier export. */
  force?: boolean;
  /** Leave thinking out of `md` or `html`. */
  noThinking?: boolean;
  /** Leave tool calls and sub-agents out of `md` or `html`. */
  noTools?: boolean;
}

/** Taking a session elsewhere. */
export interface ExportMethods {
  /** A whole session as one document, masked by today's redaction rules. */
  export(session: string, options?: ExportOptions): Promise<ExportResult>;
  /** Adds a JSON or JSONL export to the archive and the index. A file with any fault changes nothing. */
  importSession(file: string, options?: TaskOptions): Promise<ImportSessionResult>;
}

export function exportMethods(core: Core): ExportMethods {
  return {
    export: async (session, options = {}) =>
      (await import("./export.js")).exportSession(await core.readable(), session, options),
    importSession: async (file, options = {}) =>
      (await import("./import.js")).importSession(core, file, options),
  };
}
