import type { ContextResult } from "@backtrail/memory";
import { contextPassage } from "@backtrail/memory/internal/text";
import type { Display } from "../args/command.js";
import { recalled } from "./recall.js";

export function contextText(context: ContextResult, display: Display, isFull: boolean): string {
  const { heading, body, next } = contextPassage(context, {
    isFull,
    fullOption: "--full",
    style: display.style,
  });
  return recalled(display, heading, body, next);
}
