import { callback, list, type Option, type OptionsOf, text, time, toggle } from "@backtrail/schema/options";
import type { TaskOptions } from "../../core/options/task.js";
import type { ForgetResult } from "./schemas.js";

export const forgetOptions = {
  session: list("id", "This session, its later turns, and its forks' copies of it"),
  project: list("name", "This project's sessions and events, up to now"),
  before: time("Sessions that ended before this time, and earlier events"),
  text: {
    ...text(
      "text",
      "This text in any form, or one secret a line. On the command line, - reads standard input",
    ),
    also: ["the bytes of a file", (value) => value instanceof Uint8Array],
  } as Option<string | Uint8Array>,
  dryRun: toggle("Only show what would go"),
  yes: toggle("Do not ask"),
  confirm: callback<(preview: ForgetResult) => boolean | Promise<boolean>>(
    "Is shown what would go, and decides. Without it, nobody is asked",
  ),
};
/** Options of `Memory.forget`. Give exactly one of `session`, `project`, `before` and `text`. */
export interface ForgetOptions extends TaskOptions, OptionsOf<typeof forgetOptions> {}

export const redactOptions = { dryRun: toggle("Only show what would change") };
/** Options of `Memory.redact`. */
export interface RedactOptions extends TaskOptions, OptionsOf<typeof redactOptions> {}
