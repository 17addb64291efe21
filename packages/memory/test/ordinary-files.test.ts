import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, sessionsWith } from "@backtrail/testing/results";
import { claude, jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const AT = "2026-03-01T10:00:00.000Z";
const PROMPTS = ["wombat Рупи café", "wombat 缓存 مرحبا 😀"];
const LOG = {
  path: ".backtrail/events/own.jsonl",
  records: PROMPTS.map((summary, n) => ({ event_id: `e${n}`, timestamp: AT, type: "custom_note", summary })),
};
const FILES = [
  ...PROVIDERS.map(({ provider, start }) => ({
    name: provider,
    file: start("s1").turn(PROMPTS[0]).turn(PROMPTS[1]),
  })),
  { name: "an event log", file: LOG },
];
const stamped = (spell) => (text) =>
  text.replace(/"(2026-[^"]*Z)"/g, (_, time) => JSON.stringify(spell(time)));
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

describe.each(FILES)("$name", ({ file: { path, records } }) => {
  async function read(content) {
    const memory = await temporaryHome().write(path, content).open();
    const { warnings } = await memory.refresh();
    const hits = (await find(memory, "wombat")).map(({ timestamp, snippet }) => `${timestamp} ${snippet}`);
    return { warnings, hits: hits.sort(), skipped: (await memory.indexStats()).skipped };
  }

  test("reads the same however it is saved", async () => {
    const clean = await read(records);
    expect(clean.hits).toHaveLength(2);
    for (const [form, save] of Object.entries({
      "BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
      "blank lines": (text) => `\n${text.replaceAll("\n", " \n\n\t\n")}`,
      "carriage returns only": (text) => text.replaceAll("\n", "\r"),
      "no last newline": (text) => text.trimEnd(),
      "ASCII escapes": (text) => text.replace(/[^\n -~]/g, escaped),
      "an offset": stamped((time) => time.replace("T10", "T12").replace("Z", "+02:00")),
      "a space and no zone": stamped((time) => time.replace("T", " ").replace("Z", "")),
      microseconds: stamped((time) => time.replace("Z", "000+00:00")),
      "epoch seconds": stamped((time) => Date.parse(time) / 1000),
      "epoch milliseconds": stamped(Date.parse),
    }))
      expect(await read(save(jsonl(records))), form).toEqual(clean);
  });

  test.each([
    { cause: "one JSON array", content: JSON.stringify(records) },
    { cause: "one JSON array", content: JSON.stringify(records, null, 2) },
    { cause: "indented JSON", content: records.map((each) => JSON.stringify(each, null, 2)).join("\n") },
    { cause: "UTF-16", content: Buffer.from(`\ufeff${jsonl(records)}`, "utf16le") },
  ])("is named when it has $cause, and read once it is saved anew", async ({ cause, content }) => {
    const home = temporaryHome().write(path, content);
    const memory = await home.open();
    const { warnings } = await memory.refresh();
    expect(warnings).toEqual([expect.stringContaining(cause)]);
    expect(warnings[0]).toContain(home.at(path));
    expect((await memory.doctor()).checks).toContainEqual(
      expect.objectContaining({ status: "warning", message: expect.stringContaining(home.at(path)) }),
    );
    home.write(path, records);
    expect((await memory.refresh()).warnings).toEqual([]);
    expect(await find(memory, "wombat")).toHaveLength(2);
  });
});

test("a time that no date can hold gives way to the one before it", async () => {
  const memory = await memoryOf(claude("s1").turn("first").prompt("wombat", { timestamp: 1e20 }));
  expect(await find(memory, "wombat")).toMatchObject([{ timestamp: "2026-03-01T10:00:01.000Z" }]);
});

describe("config.json", () => {
  const text = JSON.stringify({ exclude: { directories: ["/work/secrét"] } }, null, 2);
  test.each([
    { form: "CRLF", content: text.replaceAll("\n", "\r\n") },
    { form: "UTF-16", content: Buffer.from(`\ufeff${text}`, "utf16le") },
    { form: "decomposed accents", content: text.normalize("NFD") },
  ])("holds when it is saved with $form", async ({ content }) => {
    const home = temporaryHome(
      claude("open").turn("wombat"),
      claude("shut", { cwd: "/work/secrét" }).turn("wombat"),
    );
    expect(await sessionsWith(await home.configure(content).refreshed(), "wombat")).toEqual(["open"]);
  });

  test("is refused in a code page, where an exclusion could be misread", async () => {
    await expect(temporaryHome().configure(Buffer.from(text, "latin1")).open()).rejects.toThrow(
      /not saved as UTF-8/,
    );
  });
});
