import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseQuery, shorterStems, tokenize } from "../src/index.js";

const shown = (clauses) => clauses.map(({ type, text }) => `${type}:${text}`);

describe("tokenize", () => {
  test.each([
    ["XMLHttpRequest", [["xml", "http", "request"]]],
    ["parseURLs", [["parse", "urls"]]],
    ["__init__ max_retry-count", [["init"], ["max", "retry", "count"]]],
    ["Café STRAẞE cafe\u0301", [["cafe"], ["strasse"], ["cafe"]]],
    ["跑vitest通过", [["跑"], ["vitest"], ["通过", "过"]]],
    ["Ошибка 🎉 404", [["ошибка"], ["404"]]],
  ])("splits %s", (text, parts) => {
    expect(tokenize(text).map((token) => token.parts)).toEqual(parts);
  });

  test("splits a very long name, but not base64 of the same length", () => {
    const name = "shouldRejectTheRequestWhenTheUserIsSignedOutAndTheRefreshTokenHasExpired";
    expect(tokenize(name)[0].parts).toContain("expired");
    expect(tokenize(Buffer.from(name).toString("base64"))[0].parts).toHaveLength(1);
  });
});

describe("parseQuery", () => {
  test.each([
    ["why does the retry fail?", ["word:retry", "word:fail"]],
    ["to be or", ["word:to", "word:be", "word:or"]],
    ['"retry limit" bill*', ["phrase:retry limit", "prefix:bill"]],
    ["“retry limit”", ["phrase:retry limit"]],
    ['"retry limit', ["word:retry", "word:limit"]],
    ["(src/auth.ts), AuthProvider's", ["sequence:src/auth.ts", "sequence:AuthProvider"]],
    ["retry retries", ["word:retry"]],
    ["cache* caching*", ["prefix:cache", "prefix:caching"]],
    ["缓", ["prefix:缓"]],
    ["修复缓存错误", ["word:修复", "word:复缓", "word:缓存", "word:存错", "word:错误"]],
    ["-css", ["word:css"]],
    ["*** ?", []],
  ])("reads %s", (text, clauses) => {
    expect(shown(parseQuery(text).clauses)).toEqual(clauses);
  });

  test.each([
    "rm -rf",
    "rm -rfv build",
    "tar -xzvf",
    "tar -xvf a.tgz",
    "what does -xzvf do",
    "find . -name",
    "find -maxdepth 2",
    "find . -samefile x",
    "commit --no-verify",
    "ps -aux",
    "ps -auxww",
    "ls -lah",
    "netstat -tulpn",
    "set -euo pipefail",
    "curl -fsSL",
    "docker run -itd",
    "git clean -fdx",
    "git commit -am",
    "ssh -vvv",
    "grep -rin todo",
    "rsync -avz",
    "go test -race",
    "java -jar app.jar",
    "gcc -Wall -pthread",
    "mvn -DskipTests",
    "terraform apply -auto-approve",
    "Remove-Item -Recurse",
    "exit code -1",
    "offset -100",
    "a -> b",
    "a - b",
    "cc -std=c11",
    "grep -ci x",
  ])("takes the dash in %s for text", (text) => {
    expect(parseQuery(text).excluded).toEqual([]);
  });

  test.each([
    ["docker -test", ["test"]],
    ["git rebase -merge", ["merge"]],
    ["git push -main", ["main"]],
    ["retry -old", ["old"]],
    ["button -css -html -ui", ["css", "html", "ui"]],
    ["client -grpc -http -pnpm -smtp", ["grpc", "http", "pnpm", "smtp"]],
    ["rm -rf -docker", ["docker"]],
    ["find timeout -staging", ["staging"]],
    ["curl ./a.json -proxy", ["proxy"]],
    ["build -node_modules -test*", ["node_modules", "test"]],
    ['deploy -"dry run"', ["dry run"]],
    ["缓存 -跑vitest通过", ["跑vitest通过"]],
  ])("excludes in %s", (text, excluded) => {
    expect(parseQuery(text).excluded.map((clause) => clause.text)).toEqual(excluded);
  });

  test("accepts any string, and gives every clause a term", () => {
    const pieces = fc.constantFrom(..."\"“”-*' \n\\/._aZ9缓ß\u0301\ud83d\0", "rm", "--", "'s");
    fc.assert(
      fc.property(
        fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces, maxLength: 30 })),
        (text) => {
          const { clauses, excluded } = parseQuery(text);
          for (const { tokens } of [...clauses, ...excluded]) {
            expect(tokens.length).toBeGreaterThan(0);
            for (const { terms } of tokens) expect(terms.length > 0 && terms.every(Boolean)).toBe(true);
          }
        },
      ),
      { numRuns: 3000 },
    );
  });

  // Quadratic work on this much is 10^10 steps and more, which the runner's time-out would end.
  test.each([
    ["“", 0],
    ['"', 0],
    ["-", 0],
    [" ", 0],
    ["a", 1],
    ["aB", 1],
    ["a_", 1],
    ["a.", 1],
    ["'s", 1],
    ["rm -rf ", 2],
    ["缓存", 2],
    ["“a ", 1],
    ["\u0301", 0],
    ["a1", 1],
  ])("gets through 256 KB of %j", (piece, clauses) => {
    expect(parseQuery(piece.repeat(2 ** 18 / piece.length)).clauses).toHaveLength(clauses);
  });
});

test.each([
  ["JWTs", "jwt"],
  ["PDFs", "pdf"],
  ["https", "https"],
  ["scss", "scss"],
  ["dns", "dns"],
])("the stem of the abbreviation %s is %s", (word, stem) => {
  expect(parseQuery(word).clauses[0].tokens[0].terms).toEqual([stem]);
});

test("a prefix stands for stems shorter than itself", () => {
  expect(shorterStems("configurat")).toContain("configur");
  expect(shorterStems("auth")).toEqual([]);
});
