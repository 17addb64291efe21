import { expect, test } from "vitest";
import { completeWord, parseQuery, suggestSpellings, tokenize } from "../src/index.js";

const texts = [
  "The migration failed.",
  "A second migration ran.",
  "Migrants came.",
  "Check the dependencies.",
];
const stemsOf = (text) => tokenize(text).flatMap(({ terms }) => terms);
const stems = texts.flatMap(stemsOf);
const lexicon = {
  bytes: 100,
  stems: (prefix) =>
    new Map(
      stems
        .filter((stem) => stem.startsWith(prefix))
        .map((stem) => [stem, stems.filter((each) => each === stem).length]),
    ),
  examples: (stem, count) => texts.filter((text) => stemsOf(text).includes(stem)).slice(0, count),
};

test.each([
  { name: "gives the written word, not its stem", typed: "migraton", want: ["migration"] },
  { name: "offers nothing for a word like no other", typed: "zebrafish", want: [] },
])("suggestSpellings $name", ({ typed, want }) => {
  expect(suggestSpellings(parseQuery(typed).clauses[0], lexicon)).toEqual(want);
});

test.each([
  { name: "puts the most frequent first", typed: "migr", want: ["migration", "migrants"] },
  { name: "reaches beyond a stem", typed: "migrati", want: ["migration"] },
  { name: "waits for a second letter", typed: "m", want: [] },
])("completeWord $name", ({ typed, want }) => {
  expect(completeWord(typed, lexicon)).toEqual(want);
});
