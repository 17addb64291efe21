import type { ReadEvent } from "../contract.js";
import { factEvents } from "../parsing/documents.js";
import { jsonOf, stringOf } from "../parsing/fields.js";

/** Reads the title from `workspace.yaml`. The log has everything else, and has it sooner. */
export function readWorkspace(text: string): ReadEvent[] {
  const name = scalar(text, "name") ?? scalar(text, "summary");
  return factEvents(null, scalar(text, "user_named") === "true" ? { customTitle: name } : { title: name });
}

/** A top-level YAML scalar, plain, quoted or block, on one line. The file holds nothing deeper. */
function scalar(yaml: string, key: string): string | undefined {
  const lines = yaml.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.startsWith(`${key}:`));
  if (start < 0) return undefined;
  const end = lines.findIndex((line, index) => index > start && /^\S/.test(line));
  const [first = "", ...rest] = lines.slice(start, end < 0 ? undefined : end);
  const head = first.slice(key.length + 1).trim();
  const isBlock = /^[|>][+\-\d]{0,2}$/.test(head);
  const value = [isBlock ? "" : head, ...rest]
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
  if (isBlock) return stringOf(value);
  if (value.startsWith('"')) return stringOf(jsonOf(value) ?? value.slice(1, -1));
  if (value.startsWith("'")) return stringOf(value.slice(1, -1).replaceAll("''", "'"));
  return value === "null" ? undefined : stringOf(value);
}
