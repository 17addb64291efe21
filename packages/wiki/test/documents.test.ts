import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { detectSource, documentResolver, paginate, readDocuments } from "../src/index.js";
import { Desk } from "./support.js";

const NOTES =
  "# Retry budget\n\nSee [[Backoff|this]].\n\n## outcome:\n\nThree retries.\n\n#### Why\n\nCost.\n\n## Other\n\nRest.\n";

test("folders with one slug and two dates are two units, and an edit inside one changes its cursor", () => {
  const desk = new Desk();
  for (const date of ["2026-03-04", "2026-04-01"]) desk.write(`${date}-retry/NOTES.md`, NOTES);
  const source = detectSource(desk.root);
  const [first, second] = readDocuments(source);
  expect([first, second]).toMatchObject([
    { kind: "session-docs", id: "retry", date: "2026-03-04", title: "Retry budget", references: ["Backoff"] },
    { id: "retry", date: "2026-04-01" },
  ]);
  desk.edit("2026-04-01-retry/NOTES.md", (text) => `${text}More.`);
  expect(readDocuments(source).map(({ cursor }) => cursor === first.cursor)).toEqual([true, false]);
});

test("a pattern picks and names folders, and an extractor marks its section", () => {
  const desk = new Desk();
  for (const folder of ["log_2026-03-04_retry", "drafts"]) desk.write(`${folder}/NOTES.md`, NOTES);
  const documents = readDocuments({
    kind: "session-docs",
    root: desk.root,
    dirPattern: "log_([\\d-]+)_(.*)",
    extractors: { "NOTES.md": { sections: ["Outcome"] } },
  });
  expect(documents).toMatchObject([{ id: "retry", date: "2026-03-04" }]);
  expect(documents[0].entries.filter(({ role }) => role === "finding")).toMatchObject([
    { label: "NOTES.md:outcome", text: "## outcome:\n\nThree retries.\n\n#### Why\n\nCost." },
  ]);
});

test.each([
  ["CRLF and a byte order mark", Buffer.from(`\ufeff${NOTES.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${NOTES}`, "utf16le")],
])("a note in %s reads as any other", (_, bytes) => {
  const desk = new Desk();
  const root = desk.write("a.md", NOTES);
  const [{ entries }] = readDocuments({ kind: "arbitrary-md", root });
  desk.write("a.md", bytes);
  expect(readDocuments({ kind: "arbitrary-md", root })[0].entries).toEqual(entries);
});

test("plain notes are dated by their front matter, and what is not text is reported", () => {
  const desk = new Desk();
  desk.write("deep/a (1).md", "---\ntitle: x\ndate: 2025-12-24\n---\nText.\n");
  desk.write("empty.md", "\n");
  desk.write("image.md", Buffer.from([1, 0, 2]));
  const skipped = [];
  const documents = readDocuments(detectSource(desk.root), (why) => skipped.push(why));
  expect(documents).toMatchObject([{ kind: "arbitrary-md", id: "a (1)", date: "2025-12-24" }]);
  expect(skipped).toEqual([`${join(desk.root, "image.md")} was left out: it is not text.`]);
  const [{ ref }] = documents[0].entries;
  const resolve = documentResolver(documents);
  expect(resolve(ref.replace("#L1", "#L5"))).toMatchObject({ source: { id: "a (1)" } });
  expect(resolve(ref.replace("#L1", "#L50"))).toBeNull();
});

test("pages of a digest are bounded, and together hold every character", () => {
  const texts = fc.array(
    fc.string({ unit: fc.constantFrom("a", " ", "\n", "😀"), maxLength: 900, size: "max" }),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(texts, (list) => {
      const entries = list.map((text) => ({
        ref: "r",
        date: "2026-01-01",
        label: "turn 0",
        role: "reply",
        text,
      }));
      const pages = paginate(entries, 300).map((page) => page.map(({ text }) => text).join(""));
      expect(pages.join("")).toBe(list.join(""));
      expect(pages.filter((page) => page.length > 300 || !page.isWellFormed())).toEqual([]);
    }),
  );
});

test.each([
  "--- \ndate:  2026-01-05\n--- \n# Queue\n\nText.",
  "---\rdate: 2026-01-05\r---\r# Queue\r\rText.",
])("front matter dates a note despite its spacing: %j", (text) => {
  const root = new Desk().write("note.md", text);
  expect(readDocuments({ kind: "arbitrary-md", root })).toMatchObject([
    { date: "2026-01-05", title: "Queue" },
  ]);
});
