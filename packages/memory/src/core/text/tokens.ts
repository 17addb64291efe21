import type { Tokens } from "@backtrail/schema";
import type { TurnRecord } from "@backtrail/store";
import { withCommas } from "./format.js";

/** Such as `1,200 tokens in, 35 out`. Empty when the client recorded neither count. */
export function tokensText({ input, output }: Tokens): string {
  if (input === undefined) return output === undefined ? "" : `${withCommas(output)} tokens out`;
  return `${withCommas(input)} tokens in${output === undefined ? "" : `, ${withCommas(output)} out`}`;
}

/** Such as `context 64,600 tokens (25% full)`. */
export function contextText({ tokens, window }: NonNullable<TurnRecord["context"]>): string {
  return `context ${withCommas(tokens)} tokens${window ? ` (${Math.round((tokens / window) * 100)}% full)` : ""}`;
}
