import { expect } from "vitest";
import { createRedactor } from "../src/index.js";

const { redact, redactJson } = createRedactor();
const anyRule = (text) => text.replace(/\[REDACTED:[a-z\d-]+\]/g, "█");

/** Secrets stand between « and ». They must go from plain text, a JSON line and JSON inside that line alike. */
export function expectHidden(marked) {
  const [text, want] = [marked.replace(/[«»]/g, ""), marked.replace(/«.*?»/gs, "█")];
  const masked = redact(text);
  const nested = (cmd) => JSON.stringify({ arguments: JSON.stringify({ cmd }) });
  expect(anyRule(masked)).toBe(want);
  expect(redact(masked)).toBe(masked);
  expect(redactJson(JSON.stringify({ text }))).toBe(JSON.stringify({ text: masked }));
  expect(redactJson(nested(text))).toBe(nested(masked));
}
