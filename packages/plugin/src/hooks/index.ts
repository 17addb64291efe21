export type { HookSetting } from "./hook-run.js";
export { runRefresh } from "./refresh.js";
export { runHook } from "./run.js";
