export type { HookSetting } from "./occasion.js";
export { runRefresh } from "./refresh.js";
export { runHook } from "./run.js";
