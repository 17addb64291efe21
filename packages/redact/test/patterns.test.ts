import { expect, test } from "vitest";
import { createRedactor, PatternError } from "../src/index.js";

const using = (...patterns) => createRedactor({ patterns });

test.each([
  ["every match", "ACME-\\d+", "ACME-1 and ACME-22", "§ and §"],
  ["either case after (?i)", "(?i)acme-\\d+", "Acme-1", "§"],
  ["whole lines", "^pin \\d+$", "a\npin 12\nb", "a\n§\nb"],
  ["text that JSON escapes", 'code\\s"\\w+"', 'the code\t"x1" here', "the § here"],
  ["no mask a second time", "[A-Z]{8}", "ABCDEFGH [REDACTED:jwt]", "§ [REDACTED:jwt]"],
  ["no half of an emoji", "id:.", "id:😀!", "§!"],
])("a pattern masks %s", (_, pattern, text, marked) => {
  const want = marked.replaceAll("§", "[REDACTED:custom]");
  const { redact, redactJson } = using(pattern);
  expect(redact(text)).toBe(want);
  expect(redact(want)).toBe(want);
  expect(redactJson(JSON.stringify({ text }))).toBe(JSON.stringify({ text: want }));
});

test("a pattern cannot break the structure of a line", () => {
  const line = '{"a":"x","b":1234}';
  expect(using('x","b', "\\d{4}").redactJson(line)).toBe(line);
});

test.each([
  ...["(", "[z-a]"].map((pattern) => [pattern, "is not a JavaScript regular expression"]),
  ["\\p{L}+", "not supported"],
  ...["", "a*", "a|", "\\b", "(?=a)", "(a?)(b{0,3})"].map((pattern) => [pattern, "matches the empty string"]),
  ...["(a+)+b", "(\\w+\\s?)+$", "(a|a)+b", "(\\w|\\d)+!", "x(.*,)*y", "((ab|c+))+d", "(ab|ab)+c"].map(
    (pattern) => [pattern, "exponential"],
  ),
])("refuses %j: %s", (pattern, reason) => {
  expect(() => using(pattern)).toThrow(PatternError);
  expect(() => using(pattern)).toThrow(reason);
  expect(() => using(pattern)).toThrow(JSON.stringify(pattern));
});

test.each([
  "(?:[a-z]+\\.)+corp",
  "(\\d{1,3}\\.){3}\\d+",
  "(ab|cd)+",
  "(?<=id=)\\w+",
  "(?:\\d{4}-?)+",
  "[(+]+\\)+",
  '"(?:[^"\\\\]|\\\\.)*"',
])("accepts %j", (pattern) => expect(using(pattern).redact("none")).toBe("none"));

test("the version follows the patterns, not their order", () => {
  expect(using().version).toBe("2");
  expect(using("a", "b").version).toMatch(/^2\+[\da-f]{8}$/);
  expect(using("a", "b").version).toBe(using("b", "a").version);
  expect(using("a", "b").version).not.toBe(using("a", "c").version);
});
