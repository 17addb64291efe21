import type { Part } from "@backtrail/schema";

/** A part in which an agent calls a tool. */
export type ToolCallPart = Extract<Part, { type: "toolCall" }>;
/** A part in which a tool answers. */
export type ToolResultPart = Extract<Part, { type: "toolResult" }>;

// A tool's input is whatever a model wrote, so no field is trusted to have its type.

/** The value if it is a string that is not empty. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The value if it is an array, else an empty one. */
export function arrayOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
