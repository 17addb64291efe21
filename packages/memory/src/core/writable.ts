import { BacktrailError } from "@backtrail/schema";
import type { Workspace } from "./workspace.js";

/** An ephemeral memory promises to write nothing. */
export function checkWritable({ isInMemory, settings }: Workspace): void {
  if (!isInMemory) return;
  throw new BacktrailError(
    "read_only",
    `This memory is ephemeral, or ${settings.paths.data} cannot be written. Open it without \`ephemeral\`, or check the folder's permissions.`,
  );
}
