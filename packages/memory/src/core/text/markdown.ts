/** A code block whose fence is longer than any within it. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(longestTicks(text) + 1, 3));
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** A code span, on one line. */
export function code(text: string): string {
  const ticks = "`".repeat(longestTicks(text) + 1);
  const line = text.replace(/\s+/g, " ");
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

/** One line in which nothing is markup. */
export function literal(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+-]/g, "\\$&");
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
