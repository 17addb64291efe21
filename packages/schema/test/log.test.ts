import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appendEvent, appendEvents, dataDirectory, machineOf, readEvents } from "../src/log/index.js";
import { scratchHome } from "./scratch.js";

const timestamp = "2026-03-31T23:30:00-02:00";

async function readAll(env) {
  const events = [];
  const skipped = [];
  for await (const event of readEvents({ env, onSkip: (_, line) => skipped.push(line) })) events.push(event);
  return { events, summaries: events.map((event) => event.summary), skipped };
}

test("an event is completed, masked and filed under its machine and UTC month", async () => {
  const { env, data, write } = scratchHome();
  write("config.json", '{"redaction":{"patterns":["ACME-\\\\d+"]}}');
  const input = { type: "custom_a", timestamp, cwd: "/gone/shop", summary: "ACME-12 PASSWORD=hunter2" };
  const event = await appendEvent(input, { env });
  expect(event).toMatchObject({
    project: "shop",
    project_id: "/gone/shop",
    summary: "[REDACTED:custom] PASSWORD=[REDACTED:password]",
  });
  const file = join(data, "events", machineOf(env).id, "2026-04.jsonl");
  expect(readFileSync(file, "utf8")).toBe(`${JSON.stringify(event)}\n`);
  expect((await readAll(env)).events).toEqual([event]);
});

test.skipIf(process.platform === "win32")(
  "all that is written is private, even in a folder that was not",
  async () => {
    const { env, data, write } = scratchHome();
    write("events/.keep", "");
    await appendEvent({ type: "custom_a" }, { env });
    const written = ["", ...readdirSync(data, { recursive: true })].filter((name) => !name.endsWith(".keep"));
    expect(written).toHaveLength(5);
    for (const stats of written.map((name) => statSync(join(data, name)))) {
      expect(stats.mode & 0o777).toBe(stats.isDirectory() ? 0o700 : 0o600);
    }
  },
);

test("nothing is logged while the user's patterns cannot be read", async () => {
  const { env, data, write } = scratchHome();
  write("config.json", "{");
  await expect(appendEvent({ type: "custom_a" }, { env })).rejects.toMatchObject({ code: "invalid_config" });
  expect(existsSync(join(data, "events"))).toBe(false);
});

test.each([
  {
    append: (options) => appendEvents([{ type: "custom_note" }], { ...options, dry_run: true }),
    says: "Did you mean dryRun?",
  },
  {
    append: (options) => appendEvents([{ type: "custom_note" }], { ...options, dryRun: "false" }),
    says: "true or false",
  },
  {
    append: (options) => appendEvent({ type: "custom_note" }, { ...options, dryRun: true }),
    says: "Unknown option",
  },
])("a wrong option logs nothing: $says", async ({ append, says }) => {
  const { env } = scratchHome();
  await expect(append({ env })).rejects.toThrow(says);
  expect(existsSync(join(dataDirectory(env), "events"))).toBe(false);
});

test("a failed write names its cause", async () => {
  const { env, write } = scratchHome();
  write("events", "a file in the way");
  await expect(appendEvent({ type: "custom_a" }, { env })).rejects.toMatchObject({
    code: "write_failed",
    message: expect.stringContaining("EEXIST"),
  });
});

test("a torn last line does not take the next event with it", async () => {
  const { env, data } = scratchHome();
  await appendEvent({ type: "custom_a", timestamp, summary: "one" }, { env });
  appendFileSync(join(data, "events", machineOf(env).id, "2026-04.jsonl"), '{"type":"cus');
  await appendEvent({ type: "custom_a", timestamp, summary: "two" }, { env });
  expect(await readAll(env)).toMatchObject({ summaries: ["one", "two"], skipped: [2] });
});

test("foreign files are read through headers, BOMs, CRs, blank lines and U+2028", async () => {
  const { env, write } = scratchHome();
  expect((await readAll(env)).events).toEqual([]);
  write(
    "events/a/b/c.jsonl",
    '\uFEFF{"backtrail_log":1,"revision":2}\r\n\n{"summary":"a\u2028b"}\r\n[]\n{"summary":"c"}',
  );
  write("events/notes.txt", '{"summary":"no log"}\n');
  expect(await readAll(env)).toMatchObject({ summaries: ["a\u2028b", "c"], skipped: [4] });
});

test("a line over 64 MB is skipped", async () => {
  const { env, write } = scratchHome();
  write("events/a.jsonl", `{"summary":"${"x".repeat(64 * 1024 * 1024)}"}\n{"summary":"after"}\n`);
  expect(await readAll(env)).toMatchObject({ summaries: ["after"], skipped: [1] });
});

test("a file of a later format is refused", async () => {
  const { env, write } = scratchHome();
  write("events/a.jsonl", '{"backtrail_log":2,"revision":0}\n');
  await expect(readAll(env)).rejects.toMatchObject({ code: "newer_format" });
});

test.skipIf(process.platform === "win32")("the manual's shell hook logs an event", async () => {
  const { env } = scratchHome();
  const manual = readFileSync(new URL("../../../docs/events.md", import.meta.url), "utf8");
  execFileSync("sh", ["-c", /```sh\n(.*?)```/s.exec(manual)[1]], { env: { ...env, PATH: process.env.PATH } });
  expect((await readAll(env)).events).toMatchObject([
    { summary: "Shipped 1.2", timestamp: expect.any(String) },
  ]);
});

test.each([
  ["that is damaged", '{"id":"ol'],
  ["whose id is a path", JSON.stringify({ version: 1, id: "../old", label: hostname() })],
])("a machine file %s is renewed once", (_, text) => {
  const { env, write } = scratchHome();
  write("machine.json", text);
  const machine = machineOf(env);
  expect(machine).toEqual({ id: expect.stringMatching(/^[a-z\d]{12,}$/), label: hostname() });
  expect(machineOf(env)).toEqual(machine);
});

test("a new host name changes the label, and keeps the id and the earlier ones", () => {
  const { env, write } = scratchHome();
  const earlier = [{ id: "first", label: hostname() }];
  const file = write(
    "machine.json",
    JSON.stringify({ version: 1, id: "second", label: `not-${hostname()}`, earlier }),
  );
  const machine = { id: "second", label: hostname() };
  expect(machineOf(env)).toEqual(machine);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ version: 1, ...machine, earlier });
});

test.each([0, 3, 5, 9])("a machine file whose version a flipped bit made %i keeps its id", (version) => {
  const { env, write } = scratchHome();
  write("machine.json", JSON.stringify({ version, id: "first", label: hostname() }));
  expect(machineOf(env).id).toBe("first");
});

test("a machine file of a later format is refused and kept", () => {
  const { env, write } = scratchHome();
  const file = write("machine.json", '{"version":2}');
  expect(() => machineOf(env)).toThrow(expect.objectContaining({ code: "newer_format" }));
  expect(readFileSync(file, "utf8")).toBe('{"version":2}');
});
