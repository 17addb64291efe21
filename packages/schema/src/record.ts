import { splitDamagedLine } from "@backtrail/redact";

/** Whether `value` is what JSON calls an object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses one line. A byte order mark and a carriage return are ignored; only an object is a record. */
export function parseLine(text: string): Readonly<Record<string, unknown>> | "blank" | "invalid-json" {
  if (text.trim() === "") return "blank";
  try {
    const value: unknown = JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
    return isRecord(value) ? value : "invalid-json";
  } catch {
    return "invalid-json";
  }
}

/** Every whole record of a line, even of a damaged one. */
export function parseRecords(text: string): {
  records: Readonly<Record<string, unknown>>[];
  isDamaged: boolean;
} {
  const record = parseLine(text);
  if (record !== "invalid-json") return { records: record === "blank" ? [] : [record], isDamaged: false };
  const pieces = splitDamagedLine(text);
  return {
    records: pieces.flatMap((piece) => (piece.isRecord ? JSON.parse(piece.text) : [])),
    isDamaged: pieces.some((piece) => !piece.isRecord && piece.text.trim() !== ""),
  };
}
