import type { TranscriptRecord } from "../contract.js";
import { isObject, jsonOf } from "../parsing/fields.js";

/** Parses one line. A byte order mark and a carriage return are ignored; only an object is a record. */
export function parseLine(text: string): TranscriptRecord | "blank" | "invalid-json" {
  if (text.trim() === "") return "blank";
  const value = jsonOf(text);
  return isObject(value) ? value : "invalid-json";
}
