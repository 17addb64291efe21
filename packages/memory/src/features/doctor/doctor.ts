import { BacktrailError } from "@backtrail/schema";
import type { Workspace } from "../../core/workspace.js";
import { topic } from "./check.js";
import { checkClients } from "./clients.js";
import {
  checkArchive,
  checkEvents,
  checkForgetting,
  checkIndex,
  checkPermissions,
  checkSettings,
} from "./data.js";
import { checkMcp } from "./mcp.js";
import type { DoctorOptions } from "./options.js";
import type { DoctorCheck, DoctorResult } from "./schemas.js";

/** Looks, and changes nothing. */
export async function doctor(workspace: Workspace, options: DoctorOptions): Promise<DoctorResult> {
  const { settings } = workspace;
  const examinations: Record<string, () => DoctorCheck[] | Promise<DoctorCheck[]>> = {
    config: () => checkSettings(settings),
    providers: () => checkClients(workspace),
    mcp: () => checkMcp(settings),
    permissions: () => checkPermissions(settings),
    archive: () => checkArchive(settings, options),
    events: () => checkEvents(settings),
    index: () => checkIndex(workspace, options),
    forgetting: () => checkForgetting(workspace, options),
  };
  const checks: DoctorCheck[] = [];
  for (const [name, examine] of Object.entries(examinations)) {
    try {
      checks.push(...(await examine()));
    } catch (error) {
      // What stops one examination is a finding, and the others go on.
      if (error instanceof BacktrailError) {
        const [cause = "", ...remedy] = error.message.split(/(?<=\.) (?=[A-Z])/);
        checks.push(topic(name).damage(cause, remedy.join(" ") || "Restore the file from a backup."));
      } else if (error instanceof Error && "syscall" in error) {
        checks.push(topic(name).damage(error.message, "Check the owner and permissions of that path."));
      } else throw error;
    }
  }
  const status = (["damage", "warning"] as const).find((worst) =>
    checks.some((check) => check.status === worst),
  );
  return { status: status ?? "ok", deep: options.deep ?? false, checks };
}
