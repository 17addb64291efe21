import fc from "fast-check";
import { expect, test } from "vitest";
import { formatLocation, formatRef, parseLocation, parseRef, refSchema } from "../src/index.js";

const nowhere = { agentId: null, turn: null, field: null, callId: null };

test.each([
  ["turn/3", { turn: 3 }],
  ["agent/x", { agentId: "x" }],
  ["agent/x/thinking", { agentId: "x", field: "thinking" }],
  ["agent/b41/turn/0/userMessage", { agentId: "b41", turn: 0, field: "userMessage" }],
  ["turn/3/toolCall/a%2Fb/result", { turn: 3, field: "toolResult", callId: "a/b" }],
])("reads and writes the location %s", (text, fields) => {
  expect(parseLocation(text)).toEqual({ ...nowhere, ...fields });
  expect(formatLocation({ ...nowhere, ...fields })).toBe(text);
});

test("any ref survives a round trip, and holds nothing that a shell would read", () => {
  const id = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.string({ minLength: 1, unit: "grapheme" }),
    fc.constant("event"),
  );
  const location = fc.record({
    agentId: fc.option(id),
    turn: fc.nat(),
    field: fc.constant("toolInput"),
    callId: id,
  });
  const refs = fc.oneof(
    fc.record({ type: fc.constant("event"), eventId: id }),
    fc.record({
      type: fc.constant("session"),
      sessionId: id,
      location: fc.option(location),
      anchor: fc.option(id),
    }),
  );
  fc.assert(
    fc.property(refs, (ref) => {
      const text = refSchema.parse(formatRef(ref));
      expect(text).toMatch(/^[\w:/#%.-]+$/);
      expect(parseRef(text)).toEqual(ref);
    }),
    { numRuns: 1000, seed: 1 },
  );
});

test.each([
  ["/home/a/.claude/projects/-p/s1.jsonl", "?uuid=u1&highlight=x", "s1", null, "u1"],
  ["C:\\Users\\a\\.claude\\projects\\C--p\\s1.jsonl", "#uuid-u2", "s1", null, "u2"],
  ["/home/a/.claude/projects/-p/s1/subagents/workflows/wf_1/agent-b4.jsonl", "", "s1", "b4", null],
  ["/home/a/.codex/sessions/rollout-2026-03-04T09-00-00-0199-ab.jsonl.zst", "", "0199-ab", null, null],
  ["/home/a/.copilot/session-state/s1/events.jsonl", "", "s1", null, null],
])("reads a history link to %s", (path, suffix, sessionId, agentId, anchor) => {
  const location = agentId && { ...nowhere, agentId };
  const link = `claude-history://session/${encodeURIComponent(path)}${suffix}`;
  expect(parseRef(link)).toEqual({ type: "session", sessionId, location, anchor });
});

test.each([
  ...[
    "",
    "s1",
    "https://s1",
    "backtrail://",
    "backtrail://event/",
    "backtrail://%zz",
    "claude-history://session/",
  ],
  ...["turn/-1", "turn/x", "thinking", "turn/1/other", "turn/1/toolCall/c", "agent//turn/1"].map(
    (l) => `backtrail://s1/${l}`,
  ),
])("finds no ref in %j", (text) => expect(parseRef(text)).toBeNull());
