import { describe, expect, it } from "vitest";
import { kernel, zeros } from "../src/kernel/kernel.js";
import { inSequence } from "../src/postings/combine.js";
import { readSegments } from "../src/postings/structure.js";
import { TermReader } from "../src/postings/term-reader.js";
import { Database } from "../src/sqlite/database.js";
import { TABLES } from "../src/tables/definition.js";
import { seeded } from "./support.js";

const WORDS = 300;
const word = (rank) => `w${rank.toString(36)}`;

/** A table whose commonest words fill many pages, with one text that does so alone. */
function filledTable({ commits, pageSize }) {
  const database = new Database(":memory:");
  database.exec(`${TABLES} CREATE VIRTUAL TABLE temp.places USING fts5vocab(main, terms, instance)`);
  if (pageSize) database.exec(`INSERT INTO terms (terms, rank) VALUES ('pgsz', ${pageSize})`);
  const random = seeded(commits);
  let id = 0;
  for (let commit = 0; commit < commits; commit++) {
    database.exec("BEGIN");
    for (let row = 0; row < 1200 / commits; row++) {
      id += 1 + Math.floor(random() ** 8 * 500);
      const length = row === 7 && commit === 0 ? 60_000 : 1 + random() ** 3 * 400;
      const text = Array.from({ length }, () => word(Math.floor(WORDS ** random()) - 1)).join(" ");
      database.run("INSERT INTO terms (rowid, text) VALUES (?, ?)", id, text);
    }
    database.exec("COMMIT");
  }
  return { database, size: id + 1 };
}

const matching = (database, query) =>
  database.column("SELECT rowid AS value FROM terms WHERE terms MATCH ? ORDER BY rowid", query);

function expectSameAsSqlite({ database, size }) {
  const reader = new TermReader(database, size);
  const buffer = zeros(Int32Array, 0xffff);
  for (const rank of [0, 1, 2, 5, 17, 35, 36, 100, 250, WORDS - 2, WORDS + 5]) {
    const postings = reader.postings(word(rank));
    const places = [...postings.parts].flatMap((part, index) =>
      Array.from(
        buffer.subarray(0, kernel().positions(postings.address, index, buffer.byteOffset)),
        (offset) => `${part} ${offset}`,
      ),
    );
    const sql = "SELECT doc || ' ' || offset AS value FROM places WHERE term = ? ORDER BY doc, offset";
    expect(places.join()).toBe(database.column(sql, word(rank)).join());
  }
  for (const phrase of ["w0 w0", "w1 w5", "w3 w0 w1", "wz w0", "w0 missing"]) {
    const found = inSequence(phrase.split(" ").map((term) => reader.postings(term)));
    expect([...found.parts]).toEqual(matching(database, `"${phrase}"`));
  }
  for (const prefix of ["w", "w1", "w7z", "x"]) {
    expect([...reader.withPrefix(prefix).parts]).toEqual(matching(database, `${prefix}*`));
  }
}

describe.each([{ pageSize: undefined }, { pageSize: 64 }])(
  "postings on pages of size $pageSize",
  ({ pageSize }) => {
    it("agree with SQLite's own reading of one segment", () => {
      expectSameAsSqlite(filledTable({ commits: 1, pageSize }));
    });

    it("agree with it across segments, and at every step of a merge", () => {
      const table = filledTable({ commits: 12, pageSize });
      const merge = (pages) =>
        table.database.exec(`INSERT INTO terms (terms, rank) VALUES ('merge', ${pages})`);
      expect(readSegments(table.database, "terms")).toHaveLength(12);
      expectSameAsSqlite(table);
      let steps = 0;
      for (; readSegments(table.database, "terms").length > 1; steps++) {
        merge(pageSize ? 500 : 4);
        expectSameAsSqlite(table);
      }
      expect(steps).toBeGreaterThan(2);
    });

    it("stay in order when rows are added and deleted between merges", () => {
      const table = filledTable({ commits: 6, pageSize });
      const { database } = table;
      for (let round = 0; round < 60; round++) {
        database.run(
          "INSERT INTO terms (rowid, text) VALUES (?, ?)",
          table.size++,
          "w0 w1 w5 wz w0 ".repeat(round + 1),
        );
        if (round % 3 === 0) database.exec("INSERT INTO terms (terms, rank) VALUES ('merge', 2)");
      }
      expectSameAsSqlite(table);
      database.exec("DELETE FROM terms WHERE rowid % 3 = 0; INSERT INTO terms (terms) VALUES ('optimize')");
      expectSameAsSqlite(table);
    });
  },
);
