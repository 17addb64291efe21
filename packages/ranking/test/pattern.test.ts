import fc from "fast-check";
import { expect, test } from "vitest";
import { cluesOf, findPattern, patternOf } from "../src/index.js";

test.each([
  { name: "takes punctuation as it is", query: "a.b", options: {}, want: 1 },
  { name: "reads a regular expression", query: "a.b", options: { regex: true }, want: 3 },
  { name: "can match case", query: "a.b", options: { regex: true, caseSensitive: true }, want: 2 },
])("a pattern $name", ({ query, options, want }) => {
  expect(findPattern("a.b, a-b and A+B", patternOf(query, options)).matchCount).toBe(want);
});

test("every text that a pattern matches holds one of its clues", () => {
  const pieces =
    String.raw`a b ab c ? * + | ( ) (?: (?! [ab] [^a] [)|] {0,2} {2} { \b \w \x61 \u0062 \| \( . 2`.split(
      " ",
    );
  const joined = (from, maxLength) =>
    fc.array(fc.constantFrom(...from), { maxLength }).map((each) => each.join(""));
  const compiles = (source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return false;
    }
  };
  const texts = fc.array(joined([..."abc2|({"], 6), { minLength: 30, maxLength: 30 });
  fc.assert(
    fc.property(joined(pieces, 7).filter(compiles), texts, (source, samples) => {
      const clues = cluesOf(source) ?? [""];
      const matching = samples.filter((text) => new RegExp(source).test(text));
      return matching.every((text) => clues.some((clue) => text.includes(clue)));
    }),
    { numRuns: 2000 },
  );
  expect(cluesOf(String.raw`colou?r_\d+|ERR_[A-Z]+`)).toEqual(["colo", "ERR_"]);
});
