import { cases } from "@backtrail/testing/fuzz";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeSnippet, parseQuery } from "../src/index.js";

const pieces = fc.constantFrom(
  ..."\"“”-*' \n\t\\/.:_aZ9缓存ßİé😀\u0301\ud83d\0",
  "rm",
  "--",
  "'s",
  "the",
  "getURL",
);
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: pieces, maxLength: 40, size: "max" }),
);
const word = fc.stringMatching(/^zo[a-z]{3,8}$/);
const typed = (clauses) => clauses.map(({ type, text }) => `${type} ${text}`);

test("any text is a query, whose clauses have terms and are cut from what was typed", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const { clauses, excluded } = parseQuery(text);
      for (const clause of [...clauses, ...excluded]) {
        expect(clause.tokens.flatMap(({ terms }) => terms)).not.toHaveLength(0);
        if (/^[ -~]+$/.test(text)) expect(text).toContain(clause.text);
      }
      if (clauses.length === 0) expect(excluded).toEqual([]);
    }),
    cases(2000),
  );
});

test("words, phrases, prefixes and exclusions come back as they were written, however they are spaced", () => {
  const words = fc.uniqueArray(word, { minLength: 5, maxLength: 5, selector: (each) => each.slice(0, 4) });
  const space = fc.constantFrom(" ", "  ", "\t", "\r\n", "\u00a0", "\u3000");
  fc.assert(
    fc.property(words, space, fc.constantFrom('""', "“”"), ([a, b, c, d, e], gap, [open, close]) => {
      const query = parseQuery(["", a, `${open}${b} ${c}${close}`, `${d}*`, `-${e}`, ""].join(gap));
      expect(typed(query.clauses)).toEqual([`word ${a}`, `phrase ${b} ${c}`, `prefix ${d}`]);
      expect(typed(query.excluded)).toEqual([`word ${e}`]);
    }),
    cases(500),
  );
});

test("a snippet of any text for any query is well formed if the text is", () => {
  fc.assert(
    fc.property(fc.array(anyText, { maxLength: 20 }), anyText, (texts, query) => {
      const { snippet } = makeSnippet([...texts, query].join(" ").toWellFormed(), parseQuery(query));
      expect(snippet.isWellFormed()).toBe(true);
    }),
    cases(500),
  );
});
