import type { Progress } from "@backtrail/memory";
import { size } from "@backtrail/memory/operations";
import type { Output } from "./output.js";

/** Progress is shown only for work that takes longer than this. */
const QUIET_MS = 400;
/** Off a terminal the wait is longer, since a printed line cannot be erased and costs an agent tokens. */
const LOG_QUIET_MS = 1500;
const REDRAW_MS = 100;
/** How often a log gets a line. */
const LOG_MS = 5000;
const BAR_WIDTH = 24;

/** A bar on a terminal, and an occasional line elsewhere. */
export class ProgressBar {
  readonly #output: Output;
  #dueAt: number;
  #isDrawn = false;

  constructor(output: Output) {
    this.#output = output;
    this.#dueAt = Date.now() + (output.isTerminal ? QUIET_MS : LOG_QUIET_MS);
  }

  update({ phase, done, total }: Progress): void {
    if (total === 0 || Date.now() < this.#dueAt) return;
    const share = Math.min(done / total, 1);
    const amount =
      phase === "indexing" || phase === "scanning"
        ? `${size(done)} of ${size(total)}`
        : `${done} of ${total}`;
    const label = phase.charAt(0).toUpperCase() + phase.slice(1);
    const figures = `${Math.floor(share * 100)}% (${amount})`;
    const { isTerminal, columns } = this.#output;
    this.#dueAt = Date.now() + (isTerminal ? REDRAW_MS : LOG_MS);
    this.#isDrawn = isTerminal;
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    this.#output.write(
      isTerminal ? `\r\x1b[K${`${label} ${bar} ${figures}`.slice(0, columns - 1)}` : `${label}: ${figures}\n`,
    );
  }

  clear(): void {
    if (this.#isDrawn) this.#output.write("\r\x1b[K");
    this.#isDrawn = false;
  }
}
