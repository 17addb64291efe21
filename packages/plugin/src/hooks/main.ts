// The entry of hook.js, which clients run in place of the whole CLI because it starts sooner.
import { join } from "node:path";
import { runHook } from "./run.js";

runHook({ env: process.env, cli: join(__dirname, "bin.js") });
