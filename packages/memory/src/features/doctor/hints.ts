import { join } from "node:path";
import { HINT_KINDS } from "@backtrail/activity/hints";
import { readIfThere } from "@backtrail/schema/files";
import { dataDirectory } from "@backtrail/schema/log";
import type { Settings } from "../../core/settings.js";
import { topic } from "./check.js";
import type { DoctorCheck } from "./schemas.js";

/** A plugin that `install` has not written, or that an earlier release did, has no hook for hints. */
const NONE_REGISTERED = "- UserPromptSubmit prompts collisions";

/**
 * Whether a client's hooks fit the hints that config.json asks for. `install` notes a line for each hook that only
 * hints need: `+` if it registered it and else `-`, its event, and the kinds that need it.
 */
export function checkHints({ config, env }: Settings, provider: string, install: string): DoctorCheck[] {
  const hints = topic("hints");
  const enabled = HINT_KINDS.filter((kind) => config.recall[kind]);
  const noted = `${readIfThere(join(dataDirectory(env), "plugin", `in-${provider}`)) ?? ""}`.trim();
  const hooks = (noted || NONE_REGISTERED).split("\n").map((line) => ({
    isRegistered: line.startsWith("+"),
    wantedBy: enabled.filter((kind) => line.includes(kind)),
  }));
  const lacking = new Set(hooks.flatMap(({ isRegistered, wantedBy }) => (isRegistered ? [] : wantedBy)));
  const remedy = `Run \`${install}\` again.`;
  if (lacking.size > 0) {
    const keys = [...lacking].map((kind) => `recall.${kind}`).join(", ");
    return [hints.warning(`${provider}: the plugin was installed without the hooks for ${keys}`, remedy)];
  }
  if (hooks.some(({ isRegistered, wantedBy }) => isRegistered && wantedBy.length === 0))
    return [
      hints.warning(
        `${provider}: hooks for hints that are off now still start a process, and say nothing`,
        remedy,
      ),
    ];
  return enabled.length > 0 ? [hints.ok(`${provider}: hints are on for ${enabled.join(", ")}`)] : [];
}
