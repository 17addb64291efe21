import type { CachedTokens, Usage } from "@backtrail/schema";
import { objectOf, stringOf, totalOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/** For logs without usage records, whose only count of input is a running total at each shutdown. */
export interface Totals {
  last: [model: string, tokens: CachedTokens][];
  /** The output that replies have stated since. */
  replied: [model: string, output: number][];
}

export function usageOf(recorded: unknown): Usage {
  const usage = objectOf(recorded);
  return {
    input: totalOf(usage.inputTokens),
    output: totalOf(usage.outputTokens),
    cacheRead: totalOf(usage.cacheReadTokens),
    cacheWrite: totalOf(usage.cacheWriteTokens),
    model: stringOf(usage.model),
    contextWindow: totalOf(usage.maxPromptTokens),
  };
}

export function noteReply({ replied }: Totals, model: string, output: number): void {
  const known = replied.find(([name]) => name === model);
  if (known) known[1] += output;
  else replied.push([model, output]);
}

/** What each model's total adds to all that is counted already. Totals are cumulative over resumes. */
export function takeTotals(totals: Totals, metrics: TranscriptRecord): Usage[] {
  const now = Object.entries(metrics).map(([model, each]): Totals["last"][number] => [
    model,
    usageOf(objectOf(each).usage),
  ]);
  if (now.every(([, { input, output }]) => !input && !output)) return [];
  const inputOf = (list: Totals["last"]) => list.reduce((sum, [, { input = 0 }]) => sum + input, 0);
  const before = new Map(inputOf(now) < inputOf(totals.last) ? [] : totals.last);
  const added = now.map(([model, tokens]) => {
    const since = (kind: keyof CachedTokens) =>
      tokens[kind] && Math.max(tokens[kind] - (before.get(model)?.[kind] ?? 0), 0);
    return {
      model,
      input: since("input"),
      output: since("output"),
      cacheRead: since("cacheRead"),
      cacheWrite: since("cacheWrite"),
      context: undefined,
    };
  });
  for (const [model, output] of totals.replied) {
    let left = output;
    // A reply may name no model, or another than the one that was billed.
    for (const usage of [...added.filter((each) => each.model === model), ...added]) {
      const counted = Math.min(left, usage.output ?? 0);
      if (usage.output) usage.output -= counted;
      left -= counted;
    }
  }
  totals.last = now;
  totals.replied = [];
  return added;
}
