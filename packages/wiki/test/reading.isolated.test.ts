import * as fs from "node:fs";
import { expect, test, vi } from "vitest";
import { queryPages } from "../src/index.js";
import { Desk, redisGone, redisIn, redisOut } from "./support.js";

vi.mock("node:fs", { spy: true });
const { readFileSync } = await vi.importActual("node:fs");

test("a write that lands while the pages are read is seen whole", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.build();
  const old = desk.wiki.pages();
  desk.sources.push(redisGone);
  vi.mocked(fs.readFileSync)
    .mockImplementationOnce(readFileSync)
    .mockImplementationOnce(readFileSync)
    .mockImplementationOnce((path) => {
      desk.build();
      return readFileSync(path);
    });
  const seen = desk.wiki.pages();
  expect(seen[1]).not.toEqual(old[1]);
  expect(seen).toEqual(desk.wiki.pages());
});

test("a passage keeps its line and its title's words, whatever is skipped above it", () => {
  const markdown = "# Queue\n\n## One\n\nNothing here.\n\n## Two\n\n- Workers poll hourly.\n";
  const { passages } = queryPages([{ page: "topics/a.md", markdown }], "queue workers poll");
  expect(passages).toMatchObject([{ line: 9, text: "Workers poll hourly." }]);
});

test("what only looks like a day dates no passage", () => {
  const markdown = "# Parts\n\n## Order 1234-56-78\n\nThe gasket leaks.\n";
  expect(queryPages([{ page: "a.md", markdown }], "gasket").passages).toMatchObject([{ date: null }]);
});

test("a question of only vague words is refused", () => {
  const pages = [{ page: "a.md", markdown: "# Parts\n\nWhat is it that leaks? The gasket.\n" }];
  expect(queryPages(pages, "what is it").answerable).toBe(false);
  expect(queryPages(pages, "what is it that leaks").answerable).toBe(true);
});
