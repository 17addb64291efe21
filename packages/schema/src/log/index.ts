export { type ExclusionTest, exclusionsOf } from "../config/exclusions.js";
export { type Config, loadConfig } from "../config/load.js";
export { isLogHeader, type LogHeader } from "../events/header.js";
export { normalizeDirectory } from "../project/directory.js";
export { type Project, type ProjectHints, projectOf } from "../project/project.js";
export { type AppendOptions, appendEvent, appendEvents, type LogOptions } from "./append.js";
export { dataDirectory, type Env, homeDirectory } from "./directories.js";
export { type Machine, machineOf } from "./machine.js";
export { type ReadEventsOptions, readEvents } from "./read.js";
