/** A Markdown table, padded so that it also reads well in a terminal. */
export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = header.map((_, i) => Math.max(3, ...cells.map((row) => row[i]?.length ?? 0)));
  cells.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return cells
    .map((row) => `| ${widths.map((width, i) => (row[i] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}

/** The cell for a target that was met, missed or does not apply. */
export function verdict(passed: boolean | null): string {
  if (passed === null) return "";
  return passed ? "pass" : "MISS";
}
