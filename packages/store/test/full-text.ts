import { tokenize } from "@backtrail/ranking";
import { expect, onTestFinished } from "vitest";
import { kernel, withScratch, zeros } from "../src/kernel/kernel.js";
import { PostingsEditor } from "../src/postings/editor.js";
import { packSegment, TermCursor } from "../src/postings/segment.js";
import { TermReader } from "../src/postings/term-reader.js";
import { planMerges, rewrite, segmentsWithRemoved } from "../src/postings/upkeep.js";
import { Database } from "../src/sqlite/database.js";
import { TABLES } from "../src/tables/definition.js";
import { blocksBetween, listSegments } from "../src/tables/term-segments.js";
import { TermEncoder } from "../src/terms/encoder.js";
import { wholeTerm } from "../src/terms/spelling.js";

const encoder = new TermEncoder();

/** For each term, its positions by part. */
function naiveIndex(texts) {
  const index = new Map();
  const add = (term, part, position) => {
    const parts = index.get(term) ?? index.set(term, new Map()).get(term);
    const positions = parts.get(part) ?? parts.set(part, []).get(part);
    if (positions.length < 0xffff) positions.push(position);
  };
  for (const [part, text] of texts) {
    const tokens = tokenize(text);
    for (const [position, term] of tokens.flatMap((token) => token.terms).entries())
      add(term, part, position);
    for (const whole of tokens.flatMap((token) => wholeTerm(token) ?? [])) add(whole, part, 0);
  }
  return index;
}

function storedTerms(database) {
  const terms = new Set();
  for (const { entries, listBytes, start } of blocksBetween(database, Uint8Array.of(0), Uint8Array.of(255))) {
    const cursor = new TermCursor(entries, listBytes, start);
    while (cursor.next()) terms.add(cursor.term.toString("utf8", 0, cursor.length));
  }
  return [...terms];
}

/** The full-text tables alone, beside the texts that they should hold. */
export function fullText() {
  const database = new Database(":memory:");
  onTestFinished(() => database.close());
  database.exec(TABLES);
  const editor = new PostingsEditor(database, encoder);
  const texts = new Map();
  let next = 1;
  const read = (use) => withScratch(() => use(new TermReader(database, next)));
  return {
    database,
    read,
    batch(added, isCode = false) {
      editor.add(packSegment(encoder.indexer.invert(added.map((text) => ({ text, isCode }))).segment), next);
      for (const text of added) texts.set(next++, text);
    },
    single(text) {
      editor.addText(next, text);
      texts.set(next++, text);
    },
    skip(ids) {
      next += ids;
    },
    remove(index) {
      const part = [...texts.keys()][index % texts.size];
      if (texts.delete(part)) editor.remove(part);
    },
    commit: () => editor.save(),
    merge(fewest) {
      editor.save();
      for (const run of planMerges(listSegments(database), fewest)) rewrite(database, run);
    },
    erase() {
      editor.save();
      for (const segment of segmentsWithRemoved(database)) rewrite(database, [segment]);
    },
    expectSameAsNaive(prefixes = []) {
      const naive = naiveIndex(texts);
      expect(storedTerms(database).sort()).toEqual([...naive.keys()].sort());
      read((reader) => {
        const room = zeros(Int32Array, 0xffff);
        const placesIn = ({ address, parts }) =>
          [...parts].map(
            (part, at) => `${part}: ${room.subarray(0, kernel().positions(address, at, room.byteOffset))}`,
          );
        expect([...naive.keys()].map((term) => `${term} ${placesIn(reader.postings(term))}`)).toEqual(
          [...naive].map(([term, parts]) => `${term} ${[...parts].map(([part, at]) => `${part}: ${at}`)}`),
        );
        for (const prefix of prefixes) {
          const parts = [...naive].flatMap(([term, parts]) =>
            term.startsWith(prefix) ? [...parts.keys()] : [],
          );
          expect([...reader.withPrefix(prefix).parts]).toEqual([...new Set(parts)].sort((a, b) => a - b));
        }
      });
    },
  };
}
