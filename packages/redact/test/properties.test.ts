import { cases } from "@backtrail/testing/fuzz";
import { tokens } from "@backtrail/testing/secrets";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../src/index.js";

const { redact, redactJson } = createRedactor();
const secret = fc.constantFrom(...tokens.map(([, token]) => token));
const pieces = fc.constantFrom(
  ..."=:\"'\\\n\t ,{}[]é😀\0",
  "password",
  "token",
  "Bearer ",
  "db://u:",
  "@h",
  "x1",
);
const around = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces, maxLength: 12 }));
const gap = fc.constantFrom(" ", "\n", "\t", '"', "'", "\r\n");
const leaky = fc
  .tuple(around, gap, secret, gap, around)
  .map((parts) => ({ text: parts.join(""), ending: parts[2].slice(-12) }));

test("a token is masked whatever stands around it", () => {
  fc.assert(
    fc.property(leaky, ({ text, ending }) => {
      expect(redact(text)).not.toContain(ending);
    }),
    cases(2000),
  );
});

test("JSON loses the token, stays JSON, and keeps its other fields", () => {
  const harmless = fc.array(fc.oneof(fc.integer(), fc.boolean(), fc.constant(null), fc.lorem()));
  fc.assert(
    fc.property(leaky, harmless, ({ text, ending }, beside) => {
      const masked = redactJson(JSON.stringify({ before: beside, text, after: beside }));
      expect(masked).not.toContain(ending);
      expect(JSON.parse(masked)).toEqual({ before: beside, text: expect.any(String), after: beside });
    }),
    cases(2000),
  );
});

test("a line that is cut anywhere after a token still loses it", () => {
  fc.assert(
    fc.property(leaky, fc.nat(40), ({ text, ending }, more) => {
      const line = JSON.stringify({ text });
      expect(redactJson(line.slice(0, line.indexOf(ending) + ending.length + more))).not.toContain(ending);
    }),
    cases(1000),
  );
});
