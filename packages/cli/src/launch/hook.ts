// hook.js, which the plugin's manifests name.
import { runHookProgram } from "./load-program.js";

runHookProgram(process.env, true);
