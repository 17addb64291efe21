import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { problemsOf } from "../src/config/check.js";
import { configSchema, jsonSchemas } from "../src/index.js";
import { dataDirectory, exclusionsOf, loadConfig } from "../src/log/index.js";
import { scratchHome } from "./scratch.js";

test.each([
  [{ HOME: "/h", USERPROFILE: "/u" }, "/h/.backtrail"],
  [{ HOME: "", USERPROFILE: "/u", BACKTRAIL_HOME: "" }, "/u/.backtrail"],
  [{ HOME: "/h", BACKTRAIL_HOME: "/data/" }, "/data"],
  [{ HOME: "/h", BACKTRAIL_HOME: "~/data" }, "/h/data"],
])("the data folder for %j is %s", (env, want) => expect(dataDirectory(env)).toBe(want));

test("gives defaults when there is no file, and makes none", async () => {
  const { env, data } = scratchHome();
  expect(await loadConfig(env)).toEqual({
    events: { commands: false, commits: true },
    sessionStart: {
      recent: false,
      recentItems: 10,
      recentHours: 24,
      focus: false,
      instructions: false,
      rules: false,
    },
    recall: { failures: false, rules: false, prompts: false, collisions: false },
    signals: {},
    wiki: {},
    sources: {},
    exclude: { directories: [], projects: [], unknown: true },
    aliases: {},
    redaction: { patterns: [] },
    archive: { maxAgeDays: null },
    embedder: null,
  });
  expect(existsSync(data)).toBe(false);
});

test("reads past a BOM, expands paths and keeps unknown keys", async () => {
  const { env, home, data, write } = scratchHome();
  const given = {
    sources: { claude: "~/c", codex: ["old"], copilot: [] },
    exclude: { directories: ["~/clients/**", "**/~tmp"] },
    sessionStart: { focus: true },
  };
  write("config.json", `\uFEFF${JSON.stringify(given)}`);
  expect(await loadConfig(env)).toMatchObject({
    sources: { claude: [join(home, "c")], codex: [join(data, "old")], copilot: [] },
    exclude: { directories: [`${home}/clients/**`, "**/~tmp"], projects: [], unknown: true },
    sessionStart: { focus: true },
  });
});

test("reads UTF-16", async () => {
  const { env, write } = scratchHome();
  write("config.json", Buffer.from('\uFEFF{"exclude":{"projects":["café"]}}\r\n', "utf16le"));
  expect((await loadConfig(env)).exclude.projects).toEqual(["café"]);
});

test("refuses an encoding in which an exclusion would be misread", async () => {
  const { env, write } = scratchHome();
  write("config.json", Buffer.from('{"exclude":{"projects":["café"]}}', "latin1"));
  await expect(loadConfig(env)).rejects.toThrow("not saved as UTF-8");
});

test("accepts the manual's example", async () => {
  const { env, write } = scratchHome();
  const manual = readFileSync(new URL("../../../docs/configuration.md", import.meta.url), "utf8");
  write("config.json", /```json\n(.*?)```/s.exec(manual)[1]);
  expect((await loadConfig(env)).archive).toEqual({ maxAgeDays: 365 });
});

test.each([
  ["{ oops", "is not JSON"],
  ['{\n  "version": 1,\n}', "on line 3"],
  ["[]", "must hold a JSON object"],
  ['{"exclude":{"directory":["/a"]}}', '"exclude.directory" is no setting'],
  ['{"exclude":{"projects":"a"}}', '"exclude.projects" must be of type array'],
  ['{"archive":{"maxAgeDays":0}}', '"archive.maxAgeDays" must be above 0'],
  ['{"sources":{"claude":3}}', '"sources.claude" must be a folder'],
  ['{"exclude":{"projects":["a"]},\n"exclude":{}}', '"exclude" on line 2 stands twice'],
  ['{"exclude":{"projects":["a"],"projects":["b"]}}', '"projects" on line 1 stands twice'],
  ['{"exclude":{"projects":[" "]}}', "is blank"],
  ['{"exclude":{"projects":["!a"]}}', "is negated"],
  ['{"exclude":{"projects":["app, web"]}}', "names several projects"],
  [`{"exclude":{"projects":["'app'"]}}`, "has quotes inside"],
  [
    '{"exclude":{"directories":["$WORK/app"]}}',
    '"$WORK/app" in "exclude.directories" starts with a variable',
  ],
  ['{"exclude":{"directories":["~ann/app"]}}', "a user's name"],
  ['{"exclude":{"directories":["./app"]}}', "relative to no known folder"],
  ['{"exclude":{"directories":["~/app, ~/web"]}}', "names several paths"],
  ['{"exclude":{"directories":["C:\\temp"]}}', "Write each backslash twice"],
  ['{"exclusions":{}}', 'looks like "exclude"'],
  ['{"Archve":{}}', 'looks like "archive"'],
  ['{"max_age_days":3}', 'looks like "archive: { maxAgeDays }"'],
  ['{"redaction":{"patterns":["(a+)+"]}}', 'in "redaction.patterns": The pattern "(a+)+"'],
  ['{"signals":{"ship":"(a+)+"}}', 'in "signals.ship": The pattern "(a+)+"'],
])("refuses %s and leaves the file alone", async (text, reason) => {
  const { env, write } = scratchHome();
  const file = write("config.json", text);
  const error = await loadConfig(env).catch((thrown) => thrown);
  expect(error.code).toBe("invalid_config");
  expect(error.message).toContain(file);
  expect(error.message).toContain(reason);
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("refuses a later version", async () => {
  const { env, write } = scratchHome();
  write("config.json", '{"version":2}');
  await expect(loadConfig(env)).rejects.toMatchObject({ code: "newer_format" });
});

test("checks each key as the published schema does", () => {
  const values = [null, true, -1, 0, 1, 1.5, 2 ** 53, "", "a", [], [""], ["a"], [["a"]], [1], {}];
  const configs = Object.entries(jsonSchemas().config.properties).flatMap(([key, { properties }]) =>
    values.flatMap((value) => [
      { [key]: value },
      ...[...Object.keys(properties ?? {}), "other"].map((member) => ({ [key]: { [member]: value } })),
    ]),
  );
  const verdicts = (isValid) => configs.map((config) => `${JSON.stringify(config)} ${isValid(config)}`);
  expect(configs.length).toBeGreaterThan(400);
  expect(verdicts((config) => problemsOf(config).length === 0)).toEqual(
    verdicts((config) => configSchema.safeParse(config).success),
  );
});

test.each([
  ["projects", "app "],
  ["projects", "\u00a0App\u200b"],
  ["projects", "app/"],
  ["projects", "acme/app"],
  ["projects", "https://github.com/acme/app.git"],
  ["projects", "git@github.com:acme/app.git"],
  ["projects", "~/work/app"],
  ["projects", "clients"],
  ["directories", " ~/work/app "],
  ["directories", "$HOME/work/app"],
  ["directories", "$\u007bHOME}/work/a*"],
  ["directories", "%USERPROFILE%\\work\\app"],
  ["directories", "~/shortcut/a*"],
])("exclude.%s takes %j as it was meant", async (key, glob) => {
  const { env, home, write } = scratchHome();
  mkdirSync(join(home, "work"));
  symlinkSync(join(home, "work"), join(home, "shortcut"), "junction");
  write(
    "config.json",
    JSON.stringify({ "//": "a", exclude: { [key]: [glob] }, aliases: { clients: ["app"] } }),
  );
  const isExcluded = await exclusionsOf((await loadConfig(env)).exclude);
  const place = (name) => ({
    cwd: join(realpathSync(home), "work", name, "src"),
    project: name,
    projectId: `github.com/acme/${name}`,
  });
  expect([isExcluded(place("app")), isExcluded(place("web"))]).toEqual([true, false]);
});
