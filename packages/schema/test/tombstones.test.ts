import { describe, expect, test } from "vitest";
import { Tombstones, textSieve } from "../src/log/index.js";

const { MASK } = Tombstones;
const forgetting = (...texts: string[]) => new Tombstones(texts.map((text) => Tombstones.create({ text })));
const inUnicodeEscapes = (text: string) =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0").toUpperCase()}`);

test("a text's tombstone holds its length and a salted hash, and nothing else of it", () => {
  const [first, second] = [1, 2].map(() => Tombstones.create({ text: "pässword" }));
  expect(first.text).toEqual({ length: 9, salt: expect.any(String), hash: expect.any(String) });
  expect(first.text.hash).not.toBe(second.text.hash);
  expect(JSON.stringify(Tombstones.create({ projects: ["falcon"] }))).not.toContain("falcon");
});

test.each(["hunter2", 'a "quoted"\\ line\nand/more', "пароль 🔑 密码", "\\n\\u0041"])(
  "masks %j in every escaping, and leaves JSON valid",
  (text) => {
    const tombstones = forgetting(text);
    const record = (inner: string) => ({ said: `before ${inner} after`, other: "kept\n" });
    const plain = JSON.stringify(record(text));
    const lines = [
      plain,
      plain.replaceAll("/", "\\/"),
      JSON.stringify(record("@")).replace("@", inUnicodeEscapes(text)),
    ];
    for (let line of lines) {
      for (let depth = 1; depth <= 4; depth++, line = JSON.stringify({ nested: line })) {
        let value = JSON.parse(tombstones.maskJson(line));
        while (value.nested) value = JSON.parse(value.nested);
        expect(value).toEqual(record(MASK));
      }
    }
    expect(tombstones.mask(`${text}, ${text}`)).toBe(`${MASK}, ${MASK}`);
  },
);

test.each([
  { name: "a number", text: "48151623", line: '{"pin":-48151623.5,"n":1}', want: '{"pin":0,"n":1}' },
  {
    name: "a text across fields",
    text: 'key":"val',
    line: '{"a key":"value"}',
    want: `{"a ${MASK}":"${MASK}ue"}`,
  },
  {
    name: "a text that starts in an escape",
    text: "nabc",
    line: '{"a":"x\\nabc"}',
    want: `{"a":"x${MASK}"}`,
  },
  { name: "overlapping places", text: "abab", line: '["xabababy"]', want: `["x${MASK}y"]` },
  { name: "a torn line", text: "hunter2", line: 'ed":"hunter2 and', want: `ed":"${MASK} and` },
  { name: "nothing in another case", text: "hunter2", line: '["Hunter2"]', want: '["Hunter2"]' },
])("masks $name", ({ text, line, want }) => {
  expect(forgetting(text).maskJson(line)).toBe(want);
});

test("agrees with a plain search on random text", () => {
  let seed = 7;
  const random = (length: number) =>
    Array.from({ length }, () => {
      seed = (seed * 48271) % 2147483647;
      return "abé"[seed % 3];
    }).join("");
  const outcomes = Array.from({ length: 300 }, () => {
    const [needle, haystack] = [random(6), random(400)];
    expect(forgetting(needle).holdsText(Buffer.from(haystack))).toBe(haystack.includes(needle));
    return haystack.includes(needle);
  });
  expect(new Set(outcomes).size).toBe(2);
});

test("finds an escaped text wherever it stands among other escapes", () => {
  const text = `${"long ".repeat(30)}"quoted"${" tail".repeat(30)}`;
  const tombstones = forgetting(text);
  for (const gap of [0, 1, 150, 600, 900, 5000]) {
    const around = (inner: string) =>
      JSON.stringify(JSON.stringify(["\n", inner, "\t", inner].join("x".repeat(gap + 1))));
    expect(tombstones.maskJson(around(text))).toBe(around(MASK));
  }
});

test("a forgotten project covers its past, and a period spares tags and audit events", () => {
  const tombstones = new Tombstones([
    Tombstones.create({ projects: ["Shop"] }),
    Tombstones.create({ before: "2020-01-01" }),
  ]);
  const covers = (fields) => tombstones.coversEvent({ event_id: "e", type: "custom_x", ...fields });
  expect(covers({ project: "shop", timestamp: "2024-01-01T00:00:00Z" })).toBe(true);
  expect(covers({ project: "shop", timestamp: "2999-01-01T00:00:00Z" })).toBe(false);
  expect(covers({ project: "blog", timestamp: "2024-01-01T00:00:00Z" })).toBe(false);
  const old = ["custom_x", "session_tag", "audit_sync"].map((type) =>
    covers({ type, timestamp: "2019-01-01T00:00:00Z" }),
  );
  expect(old).toEqual([true, false, false]);
});

test("reads CRLF and a BOM, and refuses a newer or damaged record", () => {
  const line = JSON.stringify(Tombstones.create({ sessions: ["s1"] }));
  expect(Tombstones.parse(`\uFEFF${line}\r\n\r\n${line}`, "file")).toHaveLength(2);
  expect(() => Tombstones.parse(line.replace('_version":1', '_version":4'), "file")).toThrow(/newer release/);
  expect(() => Tombstones.parse(`${line}\n${line.slice(0, 40)}`, "file")).toThrow(
    /Line 2 of file is damaged/,
  );
});

describe("a text that is forgotten in every form", () => {
  const SECRET = "Tr0ub4dor &3/x?>>";
  const tombstones = new Tombstones([Tombstones.create({ texts: [SECRET, "Пароль-77", "4815"] })]);
  const masked = (text: string) =>
    JSON.parse(tombstones.maskJson(JSON.stringify(`é ${text} ü`))).slice(2, -2);

  test.each([
    SECRET,
    SECRET.toUpperCase(),
    "пАРОЛЬ-77",
    "Tr0ub\x1b[01;31m\x1b[K4dor\x1b(B\x1b[m &3/x?>>",
    "Tr0ub4\r\ndor &3/x?>>",
    encodeURIComponent(SECRET),
    encodeURIComponent(encodeURIComponent(SECRET)),
    encodeURIComponent("Пароль-77").toLowerCase(),
    String(new URLSearchParams({ p: SECRET })).slice(2),
  ])("is masked as %j", (copy) => {
    expect(masked(copy)).toBe(MASK);
  });

  test.each(["base64", "base64url"] as const)(
    "is masked in %s at every offset, wrapped or in a URL",
    (encoding) => {
      for (const user of ["", "a:", "ab:", "abc:"]) {
        const encoded = Buffer.from(`${user}${SECRET}\n`).toString(encoding);
        for (const copy of [encoded, encoded.replace(/.{12}/g, "$&\n"), encodeURIComponent(encoded)]) {
          const [before, after] = masked(copy).split(MASK);
          expect(before.length).toBeLessThanOrEqual(6);
          expect(decodeURIComponent(after).replace(/[=\n]/g, "").length).toBeLessThanOrEqual(3);
        }
      }
    },
  );

  test.each(["48\n15", "Tr0ub4dor", "Tr0ub4dor-&3/x?>>", "100%"])("leaves %j alone", (text) => {
    expect(masked(text)).toBe(text);
  });

  test("needs a reader of version 2, and cannot be read from its tombstone", () => {
    const [tombstone] = Tombstones.parse(JSON.stringify(tombstones.list[0]), "file");
    expect(tombstone.tombstone_version).toBe(2);
    expect(tombstones.holdsText(Buffer.from(JSON.stringify(tombstone).replaceAll("4815", "")))).toBe(false);
  });
});

test("the sieve keeps every form of a text that its tombstone finds, and little else", () => {
  const text = "Hunter 2 tangerine/9";
  const tombstones = new Tombstones([Tombstones.create({ texts: [text] })]);
  const sieve = textSieve([text], 400);
  const filler = "ordinary words,\\n and more of them. ".repeat(200);
  const copies = [
    text.toUpperCase(),
    inUnicodeEscapes(text),
    JSON.stringify(JSON.stringify(text.replace("ger", "g\r\ner").replace("ine", "i\nne"))),
    text.replace("rine", "r\x1b[1;31mine\x1b(B"),
    JSON.stringify(text.replace("rine", "r\x1b[0mine")),
    encodeURIComponent(encodeURIComponent(text)),
    text.replace("ine", "%69ne"),
    Buffer.from(`a${text}`).toString("base64"),
  ];
  for (const copy of copies) {
    const stretches = sieve(Buffer.from(filler + copy + filler));
    expect(
      stretches.map((stretch) => tombstones.holdsText(stretch)),
      copy,
    ).toEqual([true]);
    expect(stretches[0].length).toBeLessThan(1000);
  }
  expect(sieve(Buffer.from(filler))).toEqual([]);
  expect(textSieve(["пароль"], 400)).toBeUndefined();
});
