export type { ExportMethods, ExportOptions } from "./methods.js";
export type { ExportHeader, ExportResult, ImportSessionResult } from "./schemas.js";
