import type { Part } from "@backtrail/schema";
import { toolUsesOf } from "../calls/pair.js";
import { runsOf } from "../turn/runs.js";
import { type EndedCommand, mayHaveFailed } from "./ended.js";
import { type Intent, intentOf } from "./intent.js";

/** A point in a turn at which a client runs a hook. `position` is that of its part. */
export type Moment = { position: number } & (
  | { type: "prompt"; text: string }
  | { type: "call"; intent: Intent; hasWorked: boolean }
  | { type: "failure"; ended: EndedCommand }
  | { type: "compaction" }
);

/** The moments of one turn, in order. */
export function momentsOf(parts: readonly Part[], cwd: string, root: string): Moment[] {
  const uses = toolUsesOf(parts);
  const isAnswered = uses.length > 0 || parts.some(({ type }) => type === "reply");
  const said = parts.flatMap((part, position): Moment | [] => {
    if (part.type === "summary" && part.form === "compaction") return { type: "compaction", position };
    const isTyped = part.type === "prompt" && part.author === "human" && part.callId === undefined;
    // A command that the client carries out itself, such as `/model`, reaches neither the model nor a hook.
    const isLocal = isTyped && (part.form === "shell" || (part.form === "command" && !isAnswered));
    return isTyped && !isLocal ? { type: "prompt", position, text: part.text } : [];
  });
  const calls = uses.map(
    ({ position, call, result }): Moment => ({
      type: "call",
      position,
      intent: intentOf(call, cwd, root),
      hasWorked: result?.isError === false,
    }),
  );
  const results = new Map(uses.map(({ position, result }) => [position, result]));
  const failures = runsOf(uses, ({ text }) => text).flatMap(({ end, outputs, ...run }): Moment | [] => {
    const { command, exitCode, isError } = run;
    const ended = { command, exitCode, isError, output: outputs.map((read) => read()).join("\n") };
    const result = results.get(end);
    return result && mayHaveFailed(ended) ? { type: "failure", position: parts.indexOf(result), ended } : [];
  });
  return [...said, ...calls, ...failures].sort((a, b) => a.position - b.position);
}
