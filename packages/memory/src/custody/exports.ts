export type {
  BackupOptions,
  CustodyMethods,
  DoctorOptions,
  ForgetOptions,
  RedactOptions,
} from "./methods.js";
export type {
  BackupResult,
  DoctorCheck,
  DoctorResult,
  ForgetResult,
  RedactResult,
  SyncResult,
} from "./schemas.js";
