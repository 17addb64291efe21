import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTextIndex } from "../src/index.js";

const indexOf = (texts) => createTextIndex(texts.map((text) => ({ id: text, text })));
const search = (texts, query, options = {}) =>
  indexOf(texts)
    .search(query, options)
    .map((hit) => hit.document.id);

describe("the query language", () => {
  test.each([
    {
      name: "ORs words, best first",
      texts: ["retry once", "retry limit", "other"],
      query: "retry limit",
      want: ["retry limit", "retry once"],
    },
    { name: "stems and folds", texts: ["Résumés retried"], query: "resume", want: ["Résumés retried"] },
    {
      name: "requires every phrase",
      texts: ["retry limit", "limit retry queue", "queue"],
      query: '"retry limit" queue',
      want: ["retry limit"],
    },
    {
      name: "keeps stop words in a phrase",
      texts: ["out of memory", "out memory"],
      query: '"out of memory"',
      want: ["out of memory"],
    },
    {
      name: "excludes words",
      texts: ["deploy staging", "deploy live"],
      query: "deploy -staging",
      want: ["deploy live"],
    },
    {
      name: "excludes a phrase only where it is whole",
      texts: ["deploy dry run", "deploy run dry"],
      query: 'deploy -"dry run"',
      want: ["deploy run dry"],
    },
    {
      name: "finds a pasted flag",
      texts: ["rm -rf build", "rm build"],
      query: "rm -rf",
      want: ["rm -rf build", "rm build"],
    },
    {
      name: "expands a prefix past the stem",
      texts: ["configuration", "confirm"],
      query: "configurat*",
      want: ["configuration"],
    },
    {
      name: "expands the end of an identifier",
      texts: ["useAuthProvider", "provide auth"],
      query: "AuthProv*",
      want: ["useAuthProvider"],
    },
    {
      name: "joins inside a phrase",
      texts: ["on GitHub Actions", "GitHub has actions"],
      query: '"github actions"',
      want: ["on GitHub Actions"],
    },
    {
      name: "splits inside a phrase",
      texts: ["on github actions"],
      query: '"GitHub Actions"',
      want: ["on github actions"],
    },
    {
      name: "finds a path by its last segment",
      texts: ["edit login.ts", "edit src/auth/login.ts", "src auth"],
      query: "src/auth/login.ts",
      want: ["edit src/auth/login.ts", "edit login.ts"],
    },
    {
      name: "wants a sequence in order",
      texts: ["maxRetryCount", "count max retry"],
      query: "max_retry_count",
      want: ["maxRetryCount"],
    },
    {
      name: "falls back to a lost sequence's words",
      texts: ["count the retries", "other"],
      query: "max_retry_count",
      want: ["count the retries"],
    },
    { name: "never falls back for a phrase", texts: ["count the retries"], query: '"retry count"', want: [] },
    {
      name: "takes the names of Object's members for words",
      texts: ["constructor __proto__"],
      query: "constructor",
      want: ["constructor __proto__"],
    },
  ])("$name", ({ texts, query, want }) => {
    expect(search(texts, query)).toEqual(want);
  });

  const forms = ["AuthProvider", "auth_provider", "auth provider", "authprovider"];
  test.each(forms)("%s finds every spelling, its own first", (form) => {
    const found = search([...forms.map((one) => `the ${one} broke`), "nothing broke"], form);
    expect(found).toHaveLength(4);
    expect(found[0]).toBe(`the ${form} broke`);
  });

  test.each([
    ["don't use agents", "don't use agents here", "agents use tools here"],
    ["foo.ts", "edit foo.ts", "edit foo ts"],
    ['"unclosed quote', "an unclosed quote", "a quote unclosed"],
    ["ask-codex", "run ask-codex", "run ask codex"],
    ["TODO: x", "a TODO: x", "a todo x"],
  ])("finds the literal text of %s first", (query, literal, other) => {
    expect(search([other, literal], query)).toEqual([literal, other]);
  });

  test.each(["缓存", "vitest", "缓", "过", "缓存错误", '"错误后跑vitest"', '"缓"', "怎么修复缓存的错误"])(
    "finds %s in Chinese that holds a Latin word",
    (query) => {
      expect(search(["修复缓存错误后跑vitest通过", "今天天气很好"], query)).toEqual([
        "修复缓存错误后跑vitest通过",
      ]);
    },
  );

  test.each([
    ["キャッシュを削除した", "キャッシュ"],
    ["캐시를 지웠다", "캐시"],
    ["Ошибка сборки", "ошибка"],
    ["שָׁלוֹם עולם", "שלום"],
  ])("finds a word of %s", (text, query) => expect(search([text, "other"], query)).toEqual([text]));
});

describe("the index", () => {
  test("replaces and removes, even after the caller changed the document", () => {
    const note = { id: "a", text: "old words", page: 3 };
    const index = createTextIndex([note]);
    note.text = "new words";
    index.add(note);
    expect(index.search("old")).toEqual([]);
    expect(index.search("new")).toMatchObject([{ document: { page: 3 }, snippet: "new words", exact: 1 }]);
    expect([index.size, index.remove("a"), index.remove("a"), index.search("words")]).toEqual([
      1,
      true,
      false,
      [],
    ]);
  });

  test("filters before it limits", () => {
    const texts = ["Map Map", "map of it", "Map of it"];
    expect(search(texts, "map", { limit: 1, caseSensitive: true })).toEqual(["map of it"]);
    expect(search(texts, "Map", { limit: 1, filter: ({ id }) => id !== "Map Map" })).toEqual(["Map of it"]);
  });

  test("refuses a document without text, and keeps the one that it had", () => {
    const index = indexOf(["kept"]);
    expect(() => index.add({ id: "kept" })).toThrow(/string id and text/);
    expect(index.search("kept")).toHaveLength(1);
  });

  test("matches phrases and exclusions as a plain scan does, whatever the limit", () => {
    const word = fc.constantFrom("red", "green", "blue", "pink", "teal");
    const words = (minLength, maxLength) =>
      fc.array(word, { minLength, maxLength }).map((list) => list.join(" "));
    fc.assert(
      fc.property(
        fc.uniqueArray(words(1, 8), { maxLength: 25 }),
        words(1, 3),
        word,
        (texts, phrase, unwanted) => {
          const query = `"${phrase}" -${unwanted}`;
          const all = search(texts, query, { limit: 99 });
          expect(all.toSorted()).toEqual(
            texts.filter((text) => text.includes(phrase) && !text.includes(unwanted)).sort(),
          );
          expect(search(texts, query, { limit: 2 })).toEqual(all.slice(0, 2));
        },
      ),
    );
  });
});

test("holders names the documents of each clause", () => {
  expect(indexOf(["retry limit", "retries", "queue"]).holders("retry queue kafka")).toEqual([
    new Set(["retry limit", "retries"]),
    new Set(["queue"]),
    new Set(),
  ]);
});
