import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { flagsOf } from "../packages/cli/src/args/command.js";
import { COMMANDS } from "../packages/cli/src/commands/table.js";
import { READS, WRITES } from "../packages/explorer/src/api/routes.js";
import { TOOLS } from "../packages/mcp/src/tools/index.js";
import { exportsOf } from "./promises/exports.js";

const SNAPSHOT = new URL("./promises/api.txt", import.meta.url);

/** One promise for each thing, and one for each of its members. */
const promisesIn = (things) =>
  new Set(things.flatMap(([name, members]) => [name, ...members.map((member) => `${name}: ${member}`)]));
const missingFrom = (set, others) => [...others].filter((each) => !set.has(each));

const recorded = () =>
  promisesIn(
    readFileSync(SNAPSHOT, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(": "))
      .map(([name, members]) => [name, members?.split(" ") ?? []]),
  );

let present: Set<string>;

beforeAll(() => {
  const routes = (method, table) =>
    Object.entries(table).map(([name, { parameters }]) => [`route ${method} /api/${name}`, parameters]);
  const things = [
    ...Object.entries(exportsOf(fileURLToPath(new URL("..", import.meta.url)))),
    ...COMMANDS.map((command) => [
      `command ${command.name}`,
      Object.keys(flagsOf(command)).map((flag) => `--${flag}`),
    ]),
    ...TOOLS.map(({ name, input }) => [`tool ${name}`, Object.keys(input)]),
    ...routes("GET", READS),
    ...routes("POST", WRITES),
  ];
  present = promisesIn(things);
  // Recording only ever adds, so it cannot hide a removal.
  if (process.env.BACKTRAIL_RECORD_API && missingFrom(present, recorded()).length === 0) {
    const lines = things.map(([name, members]) =>
      [name, [...new Set(members)].sort().join(" ")].filter(Boolean).join(": "),
    );
    writeFileSync(SNAPSHOT, `${lines.sort().join("\n")}\n`);
  }
});

test("no released export, member, JSON field, flag, MCP tool or route has been removed", () => {
  expect(missingFrom(present, recorded())).toEqual([]);
});

test("each new one is recorded on purpose, by running this with BACKTRAIL_RECORD_API=1", () => {
  expect(missingFrom(recorded(), present)).toEqual([]);
});
