import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseLine, readLines } from "../src/index.js";
import { folderWith } from "./support.js";

const MIB = 1024 * 1024;
const fileWith = (content, name = "a.jsonl") => join(folderWith({ [name]: content }), name);

function read(path, from?, options?) {
  const result = { lines: [], cursor: from, restarted: false };
  for (const { lines, cursor, restarted } of readLines(path, from, options)) {
    for (const line of lines) result.lines.push(Buffer.isBuffer(line) ? line.toString() : line);
    result.cursor = JSON.parse(JSON.stringify(cursor));
    result.restarted ||= restarted;
  }
  return result;
}

/** A valid Zstandard frame of stored blocks. */
function zstd(text) {
  const bytes = Buffer.from(text);
  const pieces = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])];
  for (let at = 0; at < bytes.length; at += 50_000) {
    const block = bytes.subarray(at, at + 50_000);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + (at + 50_000 >= bytes.length ? 1 : 0), 0, 3);
    pieces.push(header, block);
  }
  return Buffer.concat(pieces);
}

const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, n) => `{"${word}":${n}}\n`).join("");

describe("readLines", () => {
  test("ends lines at the newline byte only, and keeps blank ones", () => {
    expect(read(fileWith('\ufeff{"a":"x\u2028y\rz"}\r\n\n{}\n')).lines).toEqual([
      '\ufeff{"a":"x\u2028y\rz"}\r',
      "",
      "{}",
    ]);
  });

  test("hands over records parted by carriage returns as one line, instead of waiting for ever", () => {
    expect(read(fileWith('{"a":1}\r{"b":2}\r')).lines).toEqual(['{"a":1}\r{"b":2}\r']);
  });

  test("leaves half a line for the next read", () => {
    const path = fileWith('{"a":1}\n{"b":{"c":2}');
    const first = read(path);
    expect(first).toMatchObject({ lines: ['{"a":1}'], cursor: { offset: 8, line: 1 } });
    appendFileSync(path, "}\n");
    expect(read(path, first.cursor)).toEqual({ ...read(path), lines: ['{"b":{"c":2}}'] });
  });

  test("gives the same lines and cursor however the writes and batches fall", () => {
    const path = fileWith("");
    const line = fc.oneof(
      fc.constant(""),
      fc.constant("oops"),
      fc.string({ unit: "binary", maxLength: 600, size: "max" }).map((text) => JSON.stringify({ text })),
    );
    fc.assert(
      fc.property(
        fc.array(line, { minLength: 1, maxLength: 30, size: "max" }),
        fc.constantFrom("\n", "\r\n"),
        fc.array(fc.nat()),
        fc.integer({ min: 1, max: 5000 }),
        (lines, ending, cuts, batchBytes) => {
          const bytes = Buffer.from(lines.map((each) => each + ending).join(""));
          const nearEnd = (cut) => bytes.indexOf(10, cut % bytes.length) - (cut % 3);
          const stops = [...cuts.map((cut) => cut % bytes.length), ...cuts.map(nearEnd), bytes.length].filter(
            (stop) => stop >= 0,
          );
          const seen = [];
          let cursor: unknown;
          for (const stop of stops.sort((a, b) => a - b)) {
            writeFileSync(path, bytes.subarray(0, stop));
            const step = read(path, cursor, { batchBytes });
            expect(step.restarted).toBe(false);
            seen.push(...step.lines);
            cursor = step.cursor;
          }
          expect(seen.map((each) => each.replace(/\r$/, ""))).toEqual(lines);
          expect(cursor).toEqual(read(path).cursor);
        },
      ),
    );
  });

  test("takes a whole record that lacks only its newline", () => {
    expect(read(fileWith('{"a":1}\n{"b":2}')).lines).toEqual(['{"a":1}', '{"b":2}']);
  });

  test("yields nothing when nothing is new", () => {
    const path = fileWith(numbered(3));
    expect([...readLines(path, read(path).cursor)]).toEqual([]);
  });

  test("cuts batches near the size asked for", () => {
    const offsets = Array.from(readLines(fileWith(numbered(50_000))), ({ cursor }) => cursor.offset);
    const sizes = offsets.map((offset, n) => offset - (offsets[n - 1] ?? 0)).slice(0, -1);
    expect(Math.min(...sizes)).toBeGreaterThan(90_000);
    expect(Math.max(...sizes)).toBeLessThan(100_000);
  });

  test.each([
    { name: "shortened", content: numbered(10) },
    { name: "emptied", content: "" },
    { name: "rewound and grown past the cursor", content: numbered(500) + numbered(900, "redo") },
    { name: "changed at its start", content: numbered(1000).replace("line", "LINE") },
  ])("starts again when the file was $name", ({ content }) => {
    const path = fileWith(numbered(1000));
    const { cursor } = read(path);
    writeFileSync(path, content);
    expect(read(path, cursor)).toMatchObject({ restarted: true, lines: content.split("\n").slice(0, -1) });
  });

  test("reads a 22 MB line whole, and reports one over 64 MiB without holding it", () => {
    const path = fileWith(`{"a":1}\n${"x".repeat(22e6)}\n`);
    for (let i = 0; i < 130; i++) appendFileSync(path, Buffer.alloc(4 * MIB, "y"));
    const first = read(path);
    expect(first.lines.map((line) => line.length)).toEqual([7, 22e6]);
    appendFileSync(path, '\n{"b":2}\n');
    const before = process.resourceUsage().maxRSS;
    const second = read(path, first.cursor);
    expect((process.resourceUsage().maxRSS - before) * 1024).toBeLessThan(48 * MIB);
    expect(second).toMatchObject({
      lines: [{ oversized: 520 * MIB }, '{"b":2}'],
      restarted: false,
      cursor: { line: 4 },
    });
    expect([...readLines(path, second.cursor)]).toEqual([]);
  });

  test("refuses a batch size that could never advance", () => {
    expect(() => read(fileWith("{}\n"), undefined, { batchBytes: 0 })).toThrow(
      "batchBytes must be a positive integer",
    );
  });
});

describe("readLines on .zst", () => {
  test("goes on from the plain file's cursor", () => {
    const { cursor } = read(fileWith(numbered(20_000)));
    const next = read(fileWith(zstd(numbered(20_001)), "a.jsonl.zst"), cursor);
    expect(next).toEqual({ ...read(fileWith(numbered(20_001))), lines: ['{"line":20000}'] });
  });

  test("reads several frames, and a line that must be measured first", () => {
    const path = fileWith(Buffer.concat([zstd("{}\n"), zstd(`${"x".repeat(9 * MIB)}\n{}\n`)]), "a.jsonl.zst");
    expect(read(path).lines.map((line) => line.length)).toEqual([2, 9 * MIB, 2]);
  });

  test("yields what precedes a cut, then names the file", () => {
    const path = fileWith(zstd(numbered(20_000)).subarray(0, 120_000), "cut.jsonl.zst");
    let count = 0;
    expect(() => {
      for (const { lines } of readLines(path)) count += lines.length;
    }).toThrow(/cut\.jsonl\.zst is cut short/);
    expect(count).toBe(numbered(20_000).slice(0, 100_000).split("\n").length - 1);
    writeFileSync(path, readFileSync(path).subarray(1));
    expect(() => read(path)).toThrow(/not valid Zstandard/);
  });

  test("stops at the cap on decompressed size", () => {
    const path = fileWith(zstd(numbered(20_000)), "big.jsonl.zst");
    expect(() => read(path, undefined, { maxDecompressedBytes: 1000 })).toThrow(
      /big\.jsonl\.zst decompresses to more than 1000/,
    );
  });
});

test.each([
  ['\ufeff{"a":1}\r', { a: 1 }],
  ["\ufeff \r", "blank"],
  ["[1]", "invalid-json"],
  ["null", "invalid-json"],
  ['{"a":', "invalid-json"],
])("parseLine(%j)", (text, want) => {
  expect(parseLine(text)).toEqual(want);
});
