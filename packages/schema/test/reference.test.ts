import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { SETTINGS } from "../src/config/settings.js";
import { eventSchema, eventSchemas, jsonSchemas } from "../src/index.js";

/** Compares the generated part of a page with these lines. Vitest's `--update` rewrites it. */
async function expectInPage(name, lines) {
  const page = fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));
  const text = readFileSync(page, "utf8").replaceAll("\r\n", "\n");
  const [, before, after] = /^(.*<!-- Generated[^\n]*\n).*(<!-- End of the generated part.*)$/s.exec(text);
  await expect(`${before}\n${lines.join("\n")}\n\n${after}`).toMatchFileSnapshot(page);
}

function keyLines(settings, prefix = "") {
  return Object.entries(settings).flatMap(([key, setting]) => {
    if (setting.type === "section") return keyLines(setting.keys, `${key}.`);
    expect(setting.help, key).toBeDefined();
    const name = `${prefix}${key}${setting.type === "record" ? ".<name>" : ""}`;
    const initial = typeof setting.default === "object" ? undefined : setting.default;
    return `- \`${name}\`${initial === undefined ? "" : ` (\`${initial}\`)`}: ${setting.help}.`;
  });
}

test("the manual lists every key of config.json, with its default", async () => {
  await expectInPage("configuration.md", keyLines(SETTINGS));
});

test("the JSON Schema tells an editor what a key does", () => {
  const { maxAgeDays } = jsonSchemas().config.properties.archive.properties;
  expect(maxAgeDays.description).toBe(SETTINGS.archive.keys.maxAgeDays.help);
});

const RECORDS = {
  research_fetch: "a fetched page",
  research_search: "a web search",
  search_result: "one of its results",
  tool_file_edit: "changed files",
  tool_bash: "a command, if `events.commands` is on",
  git_push: "a push",
  git_commit: "a commit",
  pull_request: "a pull request",
  decision: "a [lasting choice](decisions.md)",
  rule: "a standing instruction",
  strike: "the withdrawal of decisions or rules",
  milestone: "a compaction, or the end of a turn, sub-agent or session",
  milestone_session_wrapup: "a session's closing note",
  derived_compaction_summary: "a compaction's summary",
  investigation: "a diagnosis",
  investigation_outcome: "its result",
  knowledge_gap: "a search that found nothing",
  memory: "an agent's memory file",
  session_tag: "changed tags",
  session_archive: "an archive mark",
  prompt: "an imported prompt",
};

function fieldText([name, schema]) {
  const values = (schema.def.innerType ?? schema).options?.map((value) => `\`${value}\``);
  const shown = schema.safeParse(undefined).success ? `\`${name}\`` : `**\`${name}\`**`;
  return values ? `${shown} (${values.join(", ")})` : shown;
}

test("the manual lists every type of event, with its fields", async () => {
  expect(Object.keys(RECORDS)).toEqual(Object.keys(eventSchemas));
  const lines = Object.entries(eventSchemas).map(([type, { shape }]) => {
    const name = shape.type.safeParse(type).success ? type : `${type}_<name>`;
    const fields = Object.entries(shape).filter(([field]) => !(field in eventSchema.shape));
    return `- \`${name}\`, ${RECORDS[type]}: ${fields.map(fieldText).join(", ")}`;
  });
  await expectInPage("events.md", lines);
});
