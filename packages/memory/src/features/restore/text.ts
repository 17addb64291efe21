import { counted } from "../../core/text/format.js";
import type { RestoreResult } from "./schemas.js";

export function restoreText({
  files,
  masks,
  droppedThinking,
  droppedInstructions,
  command,
  sourceExists,
}: RestoreResult): string {
  const written = files.filter(({ status }) => status === "written");
  return [
    ...files.map(({ status, path }) => `${status === "written" ? "Wrote" : "Kept "} ${path}`),
    written.length === 0 && sourceExists && "The client has every file already, so nothing was written.",
    written.length > 0 && `${counted(masks, "mask")} in place of secrets.`,
    droppedThinking > 0 &&
      `Dropped ${counted(droppedThinking, "block")} of signed thinking that masking had altered.`,
    droppedInstructions > 0 &&
      `Dropped the system prompts and permissions of ${counted(droppedInstructions, "record")}, as the session was imported.`,
    sourceExists && `Resume it: ${command}`,
  ]
    .filter(Boolean)
    .join("\n");
}
