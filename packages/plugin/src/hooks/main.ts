// The entry of the hook's own bundle, which starts much sooner than the whole CLI.
export { runHook } from "./run.js";
