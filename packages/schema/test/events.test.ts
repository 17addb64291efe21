import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import {
  createEvent,
  defineEventType,
  eventSchema,
  eventSchemaFor,
  eventText,
  jsonSchemas,
  normalizeEvent,
} from "../src/index.js";

const NINE = "2026-03-04T09:00:00.000Z";

describe("normalizeEvent", () => {
  test.each([
    ["old names", { id: 7, ts: NINE, session: "s1" }, { event_id: "7", timestamp: NINE, session_id: "s1" }],
    ["epoch seconds", { type: "a", timestamp: 1772614800 }, { timestamp: NINE }],
    ["epoch milliseconds in a string", { type: "a", timestamp: "1772614800000" }, { timestamp: NINE }],
    ["a zone offset", { type: "a", timestamp: "2026-03-04T01:00:00-0800" }, { timestamp: NINE }],
    ["a time with no zone", { type: "a", timestamp: "2026-03-04 09:00:00" }, { timestamp: NINE }],
    ["a side log's short type", { type: "fetch", url: "u" }, { type: "research_fetch", url: "u" }],
    ["a milestone with no type", { milestone: "turn_stop" }, { type: "milestone_turn_stop" }],
    ["an old diagnosis", { id: "d1", symptom: "slow" }, { type: "investigation" }],
    [
      "a prompt history row",
      { display: "hi", sessionId: "s1", project: "/work/shop" },
      { type: "prompt", session_id: "s1", project: "shop", cwd: "/work/shop" },
    ],
    ["unknown types and fields", { type: "later", extra: { a: [1] } }, { type: "later", extra: { a: [1] } }],
  ])("reads %s", (_, row, want) => expect(normalizeEvent(row)).toMatchObject(want));

  test("leaves out what is absent or unreadable", () => {
    const row = { event_id: "e", type: "a", session_id: "unknown", project: "", timestamp: "soon" };
    expect(normalizeEvent(row)).toStrictEqual({ event_id: "e", type: "a" });
  });

  test("derives a missing id from the content, and always the same one", () => {
    expect(normalizeEvent({ summary: "a" }).event_id).toBe("evt-1y6ovjm1qtakrr");
    expect(normalizeEvent({ summary: "b" }).event_id).not.toBe("evt-1y6ovjm1qtakrr");
  });

  test.each([[null], [3], ["text"], [[]], [{}], [{ backtrail_log: 1, revision: 2, type: "header" }]])(
    "finds no event in %j",
    (value) => expect(normalizeEvent(value)).toBeNull(),
  );

  test("gives a valid envelope whatever the fields hold", () => {
    const rows = fc.dictionary(
      fc.constantFrom(...Object.keys(eventSchema.shape), "ts", "id"),
      fc.jsonValue(),
    );
    fc.assert(
      fc.property(rows, (row) => {
        const event = normalizeEvent({ ...row, description: "text" });
        expect(eventSchema.parse(event)).toEqual(event);
        expect(normalizeEvent(event)).toEqual(event);
      }),
      { numRuns: 1000, seed: 1 },
    );
  });
});

test.each([
  [
    { summary: "Fetched: https://a.example", url: "https://a.example", title: "A" },
    "Fetched: https://a.example\nA",
  ],
  [{ summary: "concatenate", query: "cat" }, "concatenate\ncat"],
  [{ description: "Done", decisions: ["Use WAL", 3], cwd: "/work" }, "Done\nUse WAL"],
])("eventText of %j says each thing once", (event, want) => expect(eventText(event)).toBe(want));

describe("createEvent", () => {
  test("fills in what is missing and keeps what is given", () => {
    const event = createEvent({ type: "custom_a", extra: 1 });
    expect(eventSchema.parse(event)).toMatchObject({ format_version: 1, type: "custom_a", extra: 1 });
    expect(Date.parse(event.timestamp)).toBeLessThanOrEqual(Date.now());
    expect(event.event_id).toMatch(/^evt-[a-z\d]{12}$/);
    expect(createEvent({ type: "custom_a" }).event_id).not.toBe(event.event_id);
    expect(createEvent({ type: "a", event_id: "e1", timestamp: NINE })).toMatchObject({
      event_id: "e1",
      timestamp: NINE,
    });
  });

  test.each([
    [{ summary: "a" }, "no type"],
    [{ type: "a", timestamp: "soon" }, '"soon" is no time'],
    [{ type: "a", summary: { text: "lost" } }, "summary is of the wrong kind"],
  ])("refuses %j", (input, reason) => {
    expect(() => createEvent(input)).toThrow(
      expect.objectContaining({ code: "invalid_event", message: expect.stringContaining(reason) }),
    );
  });
});

test("an author's own type checks its fields", () => {
  const deploy = defineEventType("custom_deploy", { version: z.string(), stage: z.string().default("prod") });
  const event = deploy.create({ version: "1.2" });
  expect(event).toMatchObject({ type: "custom_deploy", version: "1.2", stage: "prod" });
  expect(deploy.is(event)).toBe(true);
  expect(deploy.is({ ...event, type: "other" })).toBe(false);
  expect(() => deploy.create({ version: 1 })).toThrow(/custom_deploy.*version/);
});

test.each([
  ["investigation_outcome", { resolves: "e", outcome: "refuted" }, { resolves: "e", outcome: "maybe" }],
  ["git_commit", { diff_shape: null }, { diff_shape: { quadrant: "rework" } }],
  ["milestone_agent_Plan", { git_dirty_files: 2 }, { git_dirty_files: -1 }],
  ["milestone_session_wrapup", { decisions: ["a"] }, { decisions: "a" }],
  ["memory_user", { body: "a" }, { body: 1 }],
  ["constructor", { anything: 1 }, { salience: 2 }],
])("the schema of %s tells good fields from bad", (type, good, bad) => {
  const accepts = (fields) => eventSchemaFor(type).safeParse({ event_id: "e", type, ...fields }).success;
  expect([accepts(good), accepts(bad)]).toEqual([true, false]);
});

test("the JSON Schemas judge as the zod schemas do", () => {
  const schemas = JSON.parse(JSON.stringify(jsonSchemas()));
  const accepts = (name, value) => z.fromJSONSchema(schemas[name]).safeParse(value).success;
  expect(Object.keys(schemas)).toEqual(["event", "session", "turn", "part", "ref", "config"]);
  expect(accepts("event", createEvent({ type: "a", extra: 1 }))).toBe(true);
  expect(accepts("event", { type: "a" })).toBe(false);
  expect(accepts("config", {})).toBe(true);
  expect(accepts("config", { exclude: { directory: [] } })).toBe(false);
  expect(accepts("ref", "backtrail://s1/turn/3#u1")).toBe(true);
  expect(accepts("ref", "s1")).toBe(false);
});
