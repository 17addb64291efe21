import { createContext, Script } from "node:vm";
import { BacktrailError } from "@backtrail/schema";

/** A sound pattern reads a megabyte in milliseconds. */
const BASE_MS = 5000;
const MS_PER_MEGABYTE = 1000;

/**
 * Makes a function that runs `work` on a text of some size, and fails if the pattern takes far too long on it.
 * Only `node:vm` can interrupt a regular expression on its own thread.
 */
export function createTimeLimit(
  allowedMs = (size: number) => BASE_MS + (MS_PER_MEGABYTE * size) / 1e6,
): <Result>(size: number, work: () => Result) => Result {
  const script = new Script("work()");
  const context = createContext({});
  return (size, work) => {
    context.work = work;
    try {
      return script.runInContext(context, { timeout: Math.max(Math.ceil(allowedMs(size)), 1) });
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
      throw new BacktrailError(
        "pattern_too_slow",
        "The regular expression backtracks too much on this history. Avoid nested repeats such as (a+)+, and bound open ones, as in .{0,80}.",
        { cause },
      );
    }
  };
}
