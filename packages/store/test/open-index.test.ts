import { join } from "node:path";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, it } from "vitest";
import { Index } from "../src/index.js";
import { Database } from "../src/sqlite/database.js";
import { emptyInPlace } from "../src/sqlite/remove.js";
import { TABLES } from "../src/tables/definition.js";

const event = { event_id: "e1", type: "note", timestamp: "2026-01-01T00:00:00Z", summary: "kestrel" };
const eventsIn = (index) => index.read((snapshot) => snapshot.counts().events);

function indexWithEvent() {
  const path = join(temporaryFolder(), "index.db");
  const index = Index.create(path);
  const writer = index.writer();
  writer.addEvent(event);
  return { path, index, writer };
}

it("shows a change to other readers only once it is committed", () => {
  const { path, writer } = indexWithEvent();
  const reader = Index.open(path);
  expect(eventsIn(reader)).toBe(0);
  writer.commit();
  expect(eventsIn(reader)).toBe(1);
});

it("treats an index of another version as none", () => {
  const { path, writer } = indexWithEvent();
  writer.commit();
  new Database(path).exec("PRAGMA user_version = 999");
  expect(Index.open(path)).toBeNull();
});

it("can be started anew in place while another connection has it open", () => {
  const { path, index, writer } = indexWithEvent();
  writer.commit();
  emptyInPlace(path);
  expect(Index.open(path)).toBeNull();
  new Database(path).exec(TABLES);
  expect(eventsIn(index)).toBe(0);
});
