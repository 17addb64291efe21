import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Indexer } from "../src/postings/indexer.js";
import { fullText } from "./full-text.js";

const pieces = fc.constantFrom(
  ..."a s S X Z 7 42 _ __ - -- . / é É ß 缓 存 → 🙂 \u0301 \ud83d URL URLs Http skies dying hoping retries".split(
    " ",
  ),
  ..."Provider generously relational abcdefghijklmnopqrstuvwxyzabcd".split(" "),
  " ",
  "\n",
);

function expectTokenizersTerms(texts) {
  const index = fullText();
  index.batch(texts);
  index.commit();
  index.expectSameAsNaive();
}

describe("the indexer", () => {
  it("gives the tokenizer's terms for any text", () => {
    const text = fc.oneof(
      fc.array(pieces, { maxLength: 40, size: "max" }).map((list) => list.join("")),
      fc.string({ unit: "binary" }),
      fc.string(),
    );
    expectTokenizersTerms(fc.sample(text, { numRuns: 3000, seed: 1 }));
  });

  it("splits at the same symbols as the tokenizer", () => {
    expectTokenizersTerms(Array.from({ length: 0xe00 }, (_, i) => `a${String.fromCharCode(0x1f00 + i)}B`));
  });

  it("goes on after it has had to forget the words that it met", () => {
    const numbers = Array.from({ length: 500_000 }, (_, i) => i).join(" ");
    expectTokenizersTerms(["retries café"]);
    expect(Indexer.shared().lengthOf(numbers)).toBe(500_000);
    expectTokenizersTerms(["hoping café retries 7"]);
  });

  it("gives the tokenizer's terms for a text larger than its buffers", () => {
    const text = readFileSync(new URL("../../../package-lock.json", import.meta.url), "utf8");
    expectTokenizersTerms([text]);
  });

  it("stems as the tokenizer does, whatever a word ends in", () => {
    const letters = [..."abcdefghijklmnopqrstuvwxyz"];
    const starts =
      "a relation generati vitaliz operat formali biolo biologi sensibili hopef replaceme contro hoppi valen electr agre";
    const words = starts
      .split(" ")
      .flatMap((start) => letters.flatMap((a) => letters.map((b) => start + a + b)));
    expectTokenizersTerms([words.join(" ")]);
  });

  it("gives one digest to texts that differ only in numbers, capitals and punctuation", () => {
    const digest = (text) => Indexer.shared().invert([{ text }]).parts[0].digest;
    expect(digest("Passed: 12 tests (340 ms) café")).toBe(digest("passed 13 tests—355 ms, cafe"));
    expect(digest("passed 12 tests")).not.toBe(digest("failed 12 tests"));
  });
});
