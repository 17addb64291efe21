import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { makeSnippet, matchesCase, parseQuery } from "../src/index.js";

const cut = (text, query, options = {}) => makeSnippet(text, parseQuery(query), options);
const filler = "lorem ipsum dolor sit amet ".repeat(40);

describe("makeSnippet", () => {
  test.each(["retry limit", "limit retries"])(
    "for %s prefers the sentence that answers, from its start",
    (query) => {
      const answer = "In the end we set the retry limit to 5, because the gateway bans more.";
      const text = [
        "What is the retry limit?",
        "Let me look at the retry limit.",
        "See the retry limit.",
        answer,
        "",
      ];
      expect(cut(text.join(` ${filler}. `), query).snippet).toContain(`...${answer}`);
    },
  );

  test("prefers more of the query to a sentence that only sounds like an answer", () => {
    const text = `The retry failed because of DNS. ${filler}. Is there a limit on each retry? ${filler}`;
    expect(cut(text, "retry limit").snippet).toMatch(/^\.\.\.Is there a limit on each retry\?/);
  });

  test("starts at a word where there is no space", () => {
    const path = "/packages/something/generated".repeat(30);
    for (let maxLength = 60; maxLength < 90; maxLength++)
      expect(cut(`${path}/zebra${path}`, "zebra", { maxLength }).snippet).toMatch(
        /^\.\.\.(?:packages|something|generated)\//,
      );
  });

  test("gives a short text whole, on one line", () => {
    expect(cut("  Raised the\n\tretry limit. ", "retry limit")).toEqual({
      snippet: "Raised the retry limit.",
      matchCount: 2,
      exact: 1,
    });
  });

  test("prefers several clauses to repeats of one, and cuts between words", () => {
    const { snippet, matchCount } = cut(
      `retry retry retry ${filler}limit of one retry ${filler}`,
      "retry limit",
      { maxLength: 60 },
    );
    expect(snippet).toBe("...sit amet limit of one retry lorem ipsum dolor sit amet...");
    expect(matchCount).toBe(5);
  });

  test("prefers the form that was typed", () => {
    expect(cut(`auth_provider ${filler}AuthProvider ${filler}`, "AuthProvider zebra").snippet).toContain(
      "AuthProvider",
    );
  });

  test.each([
    ["retry", "retried, retries, RETRYING and maxRetry, but not retrieve", 4],
    ["hope", "hoping hoped hopper", 2],
    ["use", "using used user", 2],
    ["auth", "author oauth", 1],
    ["github", "GitHub git_hub github git hub", 4],
    ["notable", "notable, not able, no table", 1],
    ["AuthProvider", "authprovider, auth\nproviders, auth token", 2],
    ["config*", "configure Config reconfig", 2],
    ["resume", "Résumé re\u0301sume\u0301 RESUME", 3],
    ["strasse", "Straße strasse", 2],
    ["缓存", "缓存错误，清除缓存。缓，存", 2],
    ["修复缓存错误", "修复缓存错误", 1],
    ["ошибка", "Ошибка ОШИБКА", 2],
  ])("counts the matches of %s", (query, text, count) => {
    expect(cut(text, query).matchCount).toBe(count);
  });

  test.each([
    ["TypeError: x is null", "got TypeError: x is\nnull here", 1],
    ["TypeError: x is null", "got typeerror: x is null", 0.9],
    ["TypeError: x is null", "null x TypeError", 0.8],
    ["retry limit", "retry limits", 0.4],
    ['"retry limit" -old', "the retry limit", 1],
    ["--no-verify", "git commit --no-verify", 1],
    ["--no-verify", "no verify", 0],
    ["AuthProvider", "auth_provider", 0],
    ["auth", "author", 0],
    ["auth*", "author", 1],
  ])("rates how literally %s stands in %j", (query, text, exact) => {
    expect(cut(text, query).exact).toBeCloseTo(exact);
  });

  test.each([
    ["src/auth/login.ts", "login.ts"],
    ["auth provider", "authprovider"],
    ["max_retry_count", "retry"],
  ])("shows the looser form of %s", (query, shown) => {
    expect(cut(`${filler}${shown} ${filler}`, query).snippet).toContain(shown);
  });

  test("shows the start of a text that has no match", () => {
    expect(cut(filler, "zebra", { maxLength: 25 })).toEqual({
      snippet: "lorem ipsum dolor...",
      matchCount: 1,
      exact: 0,
    });
  });

  test("counts every match in 8 MB, and finds the one at its end", () => {
    const { snippet, matchCount } = cut(
      `${"an error in the log\n".repeat(400_000)}fatal error`,
      "error fatal",
    );
    expect(snippet).toMatch(/^\.\.\..*fatal error$/);
    expect(matchCount).toBe(400_002);
  });

  test("keeps to its length, keeps the match, and never makes a lone surrogate", () => {
    const side = fc.string({
      unit: fc.constantFrom("😀", "𠮷", "\ud83d", "\ude00", " ", "\n\n", "ab", "."),
      maxLength: 200,
      size: "max",
    });
    fc.assert(
      fc.property(side, side, fc.integer({ min: 0, max: 80 }), (before, after, maxLength) => {
        const { snippet } = cut(`${before}(zebra)${after}`, "zebra", { maxLength });
        expect(snippet.length).toBeLessThanOrEqual(maxLength);
        expect(snippet.isWellFormed()).toBe(true);
        if (maxLength > 10) expect(snippet).toContain("zebra");
      }),
      { numRuns: 1000 },
    );
  });

  test("accepts any text and any query", () => {
    const any = fc.oneof(fc.string({ unit: "binary" }), fc.string());
    fc.assert(
      fc.property(any, any, (text, query) => {
        const { exact } = cut(text + query, query);
        expect(exact >= 0 && exact <= 1).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});

test.each([
  ["Provider", "new AuthProvider()", true],
  ["Provider", "the provider", false],
  ["Auth", "Author", false],
  ["Auth*", "Author", true],
  ["Map Set", "a Set", true],
  ['"Retry Limit" queue', "Retry\n  Limit", true],
  ['"Retry Limit" queue', "retry limit queue", false],
  ["缓存", "清除缓存后", true],
])("matchesCase of %s in %j is %s", (query, text, want) => {
  expect(matchesCase(text, parseQuery(query))).toBe(want);
});
