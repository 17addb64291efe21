import type { Tokens } from "@backtrail/schema";
import { compact } from "./format";

/** Input and output together, for a bar's length. */
export const allTokens = ({ input = 0, output = 0 }: Tokens) => input + output;

/** A dash stands for a count that the client did not record. */
export const countOrDash = (count: number | undefined) => (count ? compact(count) : (count ?? "–"));

/** Such as `1.2K in, 35 out`, with only the counts that were recorded. */
export function inAndOut({ input, output }: Tokens, format: (count: number) => string): string {
  return [input !== undefined && `${format(input)} in`, output !== undefined && `${format(output)} out`]
    .filter(Boolean)
    .join(", ");
}
