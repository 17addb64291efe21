import { readFileSync } from "node:fs";
import { tokenize } from "@backtrail/ranking";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Inverter } from "../src/postings/inverter.js";
import { hashOf } from "../src/terms/chunk.js";
import { TermEncoder } from "../src/terms/encoder.js";
import { wholeTerm } from "../src/terms/spelling.js";

function byTokenizer(text) {
  const tokens = tokenize(text);
  const terms = tokens.flatMap((token) => token.terms);
  return { terms: [...terms, ...tokens.flatMap((token) => wholeTerm(token) ?? [])], length: terms.length };
}

function byEncoder(encoder, text) {
  const [terms, wholes] = [[], []];
  const add = (bytes, size, hash, isWhole) => {
    const term = Buffer.from(bytes.subarray(0, size));
    // A term with two hashes would stand twice in a dictionary.
    if (hash !== hashOf(term.toString("latin1"))) throw new Error(`Wrong hash for ${term}`);
    (isWhole ? wholes : terms).push(term.toString());
  };
  const { length } = encoder.encode(text, { add });
  return { terms: [...terms, ...wholes], length };
}

const pieces = fc.constantFrom(
  ..."a s S X Z 7 42 _ __ - -- . / é É ß 缓 存 → 🙂 \u0301 \ud83d URL URLs Http skies dying hoping retries".split(
    " ",
  ),
  ..."Provider generously relational abcdefghijklmnopqrstuvwxyzabcd".split(" "),
  " ",
  "\n",
);

describe("the term encoder", () => {
  it("gives the tokenizer's terms for any text, however little it can remember", () => {
    const encoders = [new TermEncoder(), new TermEncoder(4)];
    const texts = fc.oneof(
      fc.array(pieces, { maxLength: 40, size: "max" }).map((list) => list.join("")),
      fc.string({ unit: "binary" }),
      fc.string(),
    );
    fc.assert(
      fc.property(texts, (text) => {
        for (const encoder of encoders) expect(byEncoder(encoder, text)).toEqual(byTokenizer(text));
      }),
      { numRuns: 5000, seed: 1 },
    );
  });

  it("gives the tokenizer's terms for a text larger than its buffers", () => {
    const text = readFileSync(new URL("../../../package-lock.json", import.meta.url), "utf8").repeat(3);
    expect(byEncoder(new TermEncoder(), text)).toEqual(byTokenizer(text));
  });

  it("stems as the tokenizer does, whatever a word ends in", () => {
    const letters = [..."abcdefghijklmnopqrstuvwxyz"];
    const starts =
      "a relation generati vitaliz operat formali biolo biologi sensibili hopef replaceme contro hoppi valen electr agre";
    const words = starts
      .split(" ")
      .flatMap((start) => letters.flatMap((a) => letters.map((b) => start + a + b)));
    expect(byEncoder(new TermEncoder(), words.join(" "))).toEqual(byTokenizer(words.join(" ")));
  });

  it("gives one digest to texts that differ only in numbers, capitals and punctuation", () => {
    const digest = (text) => new TermEncoder(4).encode(text, new Inverter()).digest;
    expect(digest("Passed: 12 tests (340 ms) café")).toBe(digest("passed 13 tests—355 ms, cafe"));
    expect(digest("passed 12 tests")).not.toBe(digest("failed 12 tests"));
  });
});
