import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { conformanceCases } from "../src/conformance/index.js";
import { builtInAdapters, copilotAdapter } from "../src/index.js";
import { fixtures, samplesOf } from "./support.js";

describe.each(builtInAdapters)("$id", (adapter) => {
  for (const each of conformanceCases(adapter, samplesOf(adapter))) test(each.name, each.run);
});

const changingEvents = (change) => ({
  createParser(stream, saved) {
    const parser = copilotAdapter.createParser(stream, saved);
    return { push: (record) => change(parser.push(record), record), save: () => parser.save() };
  },
});

test.each([
  { name: "finds parts in the samples", fault: { accepts: () => false } },
  {
    name: "resuming at every line equals one pass",
    fault: { createParser: (stream) => copilotAdapter.createParser(stream) },
  },
  {
    name: "decode returns each emitted part at its slot",
    fault: { decode: (record) => copilotAdapter.decode(record).reverse() },
  },
  {
    name: "keys are distinct 48-bit numbers",
    fault: changingEvents((events) => events.map((event) => ({ ...event, key: 1 }))),
  },
  {
    name: "turns count from 0 and precede their events",
    fault: changingEvents((events) => events.reverse()),
  },
  {
    name: "parts and facts fit their schemas",
    fault: changingEvents(() => [{ type: "facts", agentId: null, facts: { cwd: 7 } }]),
  },
  {
    name: "mangled records never throw",
    fault: changingEvents((events, record) => (record.type.length > 0 ? events : [])),
  },
  { name: "damaged side files never throw", fault: { readDocument: (_stream, text) => JSON.parse(text) } },
])("a faulty adapter fails: $name", ({ name, fault }) => {
  const cases = conformanceCases({ ...copilotAdapter, ...fault }, join(fixtures, "copilot", "home"));
  const { run } = cases.find((each) => each.name === name);
  expect(run).toThrow();
});
