import type { Config, Env, Project } from "@backtrail/schema/log";
import type { HookReport } from "./report.js";

/** Where a hook runs. */
export interface HookSetting {
  /** Says where the data folder is, and is handed to the processes that the hook starts. */
  env: Env;
  /** The path of the CLI's `bin.js`. */
  cli: string;
  /** The client ends a hook that takes too long, as it does the plugin's. The hook then starts sooner. */
  isTimed?: boolean;
}

/** What one run of the hook works with. */
export interface HookRun {
  report: HookReport;
  env: Env;
  config: Config;
  /** The project of the report's directory. */
  project: Project | undefined;
  /** The milliseconds that a child process may still take. Never 0, which would mean no limit. */
  timeLeft(): number;
  /** Notes a failure that the run goes on after. */
  warn(error: unknown): void;
}
