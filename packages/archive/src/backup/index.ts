export { backup } from "./backup.js";
export type { BackupOptions, BackupResult } from "./options.js";
export { restoreBackup } from "./restore.js";
