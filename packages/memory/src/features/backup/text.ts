import { counted, size } from "../../core/text/format.js";
import type { BackupResult } from "./schemas.js";

export function backupText({ action, file, files, changed, bytes, encrypted }: BackupResult): string {
  if (action === "backup")
    return `Backed up ${counted(files, "file")} to ${file} (${size(bytes)}, ${encrypted ? "encrypted" : "not encrypted"}).`;
  return changed === 0
    ? `All that ${file} holds was here already.`
    : `Restored ${changed} of the ${counted(files, "file")} in ${file}.`;
}
