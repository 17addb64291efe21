import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { EvalResult } from "@backtrail/memory";
import { inCheckout } from "../command/folders.js";
import { withIndexedHome } from "./home.js";

/** Scores one half of the demo history's queries with `memory.eval`. */
export function evaluateDemo(home: string, half: "tuning" | "heldout"): Promise<EvalResult> {
  async function render(): Promise<void> {
    const renderer: { renderDemo(outDir: string): unknown } = await import(
      pathToFileURL(inCheckout("packages/cli/demo/render.mjs")).href
    );
    renderer.renderDemo(home);
  }
  return withIndexedHome(home, render, (memory) => memory.eval(join(home, `queries-${half}.jsonl`)));
}
