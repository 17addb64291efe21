import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { temporaryHome } from "@backtrail/testing/home";
import { textsIn } from "@backtrail/testing/temporary";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const RULE = "Never edit a released migration.";
const DECISION = "We should store prices as integer cents, because floats drift.";
const pagesIn = (home) => JSON.stringify(textsIn(home.at(".backtrail/wiki")));

test("a project's page gives decisions, rules, failures and commands, and each citation opens its words", async () => {
  const work = (id: string) =>
    claude(id)
      .prompt("Run the tests")
      .run("jest", "bash: jest: command not found", 127)
      .run("npm test", "Tests  12 passed (12)")
      .reply("Done.");
  const memory = await temporaryHome(
    claude("s1").turn(DECISION).turn(RULE),
    work("s2"),
    work("s3"),
    work("s4"),
  ).refreshed();
  await memory.wikiBuild();
  const { markdown } = await memory.wikiShow("shop");
  expect(markdown.match(/^## .*/gm)).toEqual([
    "## Decisions",
    "## Rules",
    "## Known failures",
    "## Commands",
    "## Sessions",
  ]);
  for (const words of ["floats drift", RULE, "jest: command not found", "npm test"]) {
    const line = markdown.split("\n").findLast((each) => each.includes(words));
    const [ref] = /backtrail:[^)]+/.exec(line.slice(line.indexOf(words)));
    expect(JSON.stringify(await memory.context(ref))).toContain(words);
  }
  expect((await memory.wikiCheck()).faults).toEqual([]);
});

test("a struck decision leaves the pages at once, and a replaced one says by what", async () => {
  const home = temporaryHome(
    claude("s1").turn(DECISION),
    claude("s2").turn("Queue?", "We decided to keep jobs in Postgres, because they commit with their data."),
  );
  const memory = await home.refreshed();
  await memory.wikiBuild();
  const idOf = async (word: string) =>
    (await memory.events({ type: "decision" })).find(({ summary }) => summary.includes(word)).event_id;
  expect(pagesIn(home)).toContain("Postgres");
  await memory.log({ strike: await idOf("Postgres") });
  expect(pagesIn(home)).not.toContain("Postgres");
  await memory.log({ replaces: await idOf("cents"), summary: "Use a decimal type for money" });
  expect(pagesIn(home)).toContain("**Superseded** by [Use a decimal type for money]");
});

test("a wiki of the release keeps what a person added, changed and deleted", async () => {
  const home = temporaryHome();
  cpSync(fileURLToPath(new URL("../fixtures/release-2/data", import.meta.url)), home.at(".backtrail"), {
    recursive: true,
  });
  const read = (page: string) => textsIn(home.at(".backtrail/wiki"))[page];
  const edited = read("DECISIONS.md")
    .replace(
      "**Rationale:** Because floats drift.",
      "**Rationale:** The auditors asked.\n\nAsk finance first.",
    )
    .replace("**Rationale:** It would explain this: Refunds are off by a cent\n\n", "");
  home.write(".backtrail/wiki/DECISIONS.md", edited);
  home.write(
    ".backtrail/wiki/entities/Shop.md",
    read("entities/Shop.md").replace("## Decisions", "Our till.\n\n## Decisions"),
  );
  await (await home.refreshed()).wikiBuild();
  const log = read("DECISIONS.md");
  expect(log.match(/^## .*Store money as integer cents/gm)).toHaveLength(1);
  expect(log).toMatch(
    /Store money as integer cents\n[^#]*The auditors asked\.\n\nAsk finance first\.[^#]*\*\*Session:/,
  );
  expect(log).not.toMatch(/It would explain|Because floats drift/);
  expect(read("entities/Shop.md")).toContain("## Role\n\nOur till.");
});
