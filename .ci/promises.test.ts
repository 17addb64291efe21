import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { flagsOf } from "../packages/cli/src/args/command.js";
import { COMMANDS } from "../packages/cli/src/commands/table.js";
import { READS, WRITES } from "../packages/explorer/src/api/routes.js";
import { TOOLS } from "../packages/mcp/src/tools/index.js";
import { documentedNames } from "./promises/documented.js";
import { exportsOf } from "./promises/exports.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SNAPSHOT = new URL("./promises/api.txt", import.meta.url);

/** Exports, commands, MCP tools and routes, each with its members. */
function surface(namesIn) {
  const routes = (method, table) =>
    Object.entries(table).map(([name, { parameters }]) => [`route ${method} /api/${name}`, parameters]);
  return [
    ...exportsOf(ROOT, namesIn),
    ...COMMANDS.map((command) => [
      `command ${command.name}`,
      Object.keys(flagsOf(command)).map((flag) => `--${flag}`),
    ]),
    ...TOOLS.map(({ name, input }) => [`tool ${name}`, Object.keys(input)]),
    ...routes("GET", READS),
    ...routes("POST", WRITES),
  ];
}

/** One promise for each thing, and one for each of its members. */
const promisesIn = (things) =>
  things.flatMap(([name, members]) => [name, ...members.map((member) => `${name}: ${member}`)]);

function record(things) {
  const merged = new Map();
  for (const [name, members] of things) merged.set(name, [...(merged.get(name) ?? []), ...members]);
  const lines = [...merged].map(([name, members]) =>
    [name, [...new Set(members)].sort().join(" ")].filter(Boolean).join(": "),
  );
  writeFileSync(SNAPSHOT, `${lines.sort().join("\n")}\n`);
}

test("every export, field, flag, MCP tool and route that a release's docs showed still exists", () => {
  const snapshot = readFileSync(SNAPSHOT, "utf8");
  const promised = snapshot
    .trim()
    .split("\n")
    .map((line) => line.split(": "))
    .map(([name, members]) => [name, members?.split(" ") ?? []]);
  const names = new Set(snapshot.match(/\w+/g));
  const present = new Set(promisesIn(surface(() => names)));
  expect(promisesIn(promised).filter((each) => !present.has(each))).toEqual([]);

  // A release adds what its docs show. Recording only ever adds, so it cannot hide a removal.
  if (process.env.BACKTRAIL_RECORD_API)
    record([...promised, ...surface((folder) => documentedNames(ROOT, folder))]);
});
