// Hooks mask text that they cut or keep outside the log, and need no other package for that.
export { createRedactor, type LinePiece, type RedactorOptions, splitDamagedLine } from "@backtrail/redact";
export { type ExclusionTest, exclusionsOf } from "../config/exclusions.js";
export { loadConfig } from "../config/load.js";
export type { Config } from "../config/settings.js";
export { isLogHeader, type LogHeader } from "../events/header.js";
export { directoryKey, normalizeDirectory } from "../project/directory.js";
export { GitError, type GitSetting, runGit, runGitSync } from "../project/git.js";
export { type Project, type ProjectHints, projectOf } from "../project/project.js";
export { findRepository, type Repository } from "../project/repository.js";
export { type AppendOptions, appendEvent, appendEvents, type LogOptions } from "./append.js";
export { childEnvironment, dataDirectory, type Env, expandHome, homeDirectory } from "./directories.js";
export { type JsonLine, readJsonLines } from "./json-lines.js";
export { type Machine, machineOf, renewMachine } from "./machine.js";
export { type ReadEventsOptions, readEvents } from "./read.js";
export { formsOfCopies } from "./text-forms.js";
export { textSieve } from "./text-sieve.js";
export type { Tombstone } from "./tombstone-format.js";
export { type Cutoff, Tombstones } from "./tombstones.js";
