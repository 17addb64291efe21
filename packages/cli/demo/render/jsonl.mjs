/** One JSON value a line, each line ended. */
export function jsonl(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
