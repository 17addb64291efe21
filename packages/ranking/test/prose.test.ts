import { expect, test } from "vitest";
import { choiceIn, keywordsOf, sentencesOf, termsOf } from "../src/index.js";

test.each([
  ["Edit a.ts, e.g. its header. Done!", ["Edit a.ts, e.g. its header.", "Done!"]],
  ['It says "no." Why?\r\n\r\nSee below', ['It says "no."', "Why?", "See below"]],
  ["缓存过期。已修复。", ["缓存过期。", "已修复。"]],
  ['The "Why?" page (a, b, etc.) is gone.', ['The "Why?" page (a, b, etc.) is gone.']],
  [" ", []],
])("the sentences of %j are %j", (text, sentences) => {
  expect(sentencesOf(text)).toEqual(sentences);
});

test("terms and keywords are stems, without the words that any text has", () => {
  expect([...termsOf("Okay, the retries of it still failed")]).toEqual(["retri", "fail"]);
  expect(Object.fromEntries(keywordsOf("We changed the JWT retries"))).toEqual({
    jwt: "jwt",
    retri: "retries",
  });
});

test.each([
  ["We settled on Postgres, because it is there.", { form: "stated", choice: "Postgres" }],
  ["I'd suggest a queue.", { form: "proposed", choice: "a queue." }],
  ["let's poll instead of pushing", { form: "directed", choice: "poll instead of pushing" }],
  ["We decided nothing yet.", undefined],
])("the choice in %j is %j", (sentence, choice) => {
  expect(choiceIn(sentence)).toEqual(choice);
});
