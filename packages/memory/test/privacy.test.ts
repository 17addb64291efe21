import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { temporaryHome } from "@backtrail/testing/home";
import { find, portraitOf } from "@backtrail/testing/results";
import { storedText } from "@backtrail/testing/stored";
import { claude, PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test } from "vitest";

const [KEY, PASSWORD, TICKET] = ["q7w8e9r0t1y2u3i4o5p6", "z9x8c7v6b5n4", "acme774411"];
const COMMIT = "3f786850e387550fdab836ed7e6dc881de23001b";
const LEAK = `aardvark\nAPI_KEY=${KEY}\npostgres://u:${PASSWORD}@h/db ${TICKET} ${COMMIT}`;

function leakyHome() {
  const sessions = PROVIDERS.map(({ provider, start }) =>
    start(provider).prompt(LEAK).run(LEAK, LEAK).reply(LEAK),
  );
  return temporaryHome(...sessions, sessions[0].title(LEAK))
    .write(`${sessions[0].folder}/tool-results/b1.txt`, LEAK)
    .write(`${sessions[0].folder}/tool-results/b2.dat`, LEAK)
    .write(".codex/session_index.jsonl", [{ id: "codex", thread_name: LEAK }])
    .write(".backtrail/events/own.jsonl", [{ type: "custom_deploy", summary: LEAK }])
    .configure({ redaction: { patterns: ["acme\\d{6}"] } });
}

test.each([{ ephemeral: false }, { ephemeral: true }])(
  "no secret is stored or shown, and the words around it are found (%j)",
  async (options) => {
    const home = leakyHome();
    const memory = await home.refreshed(options);
    const shown = JSON.stringify(await portraitOf(memory, ["aardvark"]));
    for (const secret of [KEY, PASSWORD, TICKET]) {
      expect(storedText(home)).not.toContain(secret);
      expect(shown).not.toContain(secret);
      expect(await find(memory, secret)).toEqual([]);
    }
    expect(storedText(home).includes(COMMIT)).toBe(!options.ephemeral);
    for (const word of ["aardvark", COMMIT])
      expect((await memory.search(word)).facets.providers).toHaveLength(3);
  },
);

test("a secret that colour codes break up is not stored or shown", async () => {
  const home = temporaryHome(
    claude("s1").prompt("Go").run("grep -r KEY", `aardvark API_\x1b[01;31m\x1b[KKEY\x1b[m\x1b[K=${KEY}`),
  );
  const memory = await home.refreshed();
  expect((await find(memory, "aardvark"))[0].snippet).not.toContain(KEY);
  expect(storedText(home)).not.toContain(KEY);
});

test.skipIf(process.platform === "win32")("files and folders are private, whatever the umask", async () => {
  const umask = process.umask(0);
  onTestFinished(() => void process.umask(umask));
  const home = temporaryHome().copyCorpus("claude-code");
  const memory = await home.refreshed({ env: { CLAUDE_CODE_SESSION_ID: "caller" } });
  await memory.search("cart", { fresh: true });
  const paths = ["", ...readdirSync(home.data, { recursive: true, encoding: "utf8" })];
  expect(paths).toEqual(expect.arrayContaining(["machine.json", "archive", join("index", "index.db-wal")]));
  expect(paths.filter((path) => statSync(join(home.data, path)).mode & 0o077)).toEqual([]);
});

test("an ephemeral memory writes nothing", async () => {
  const home = temporaryHome(claude("s1").turn("aardvark"));
  const memory = await home.refreshed({ ephemeral: true });
  expect(await memory.search("aardvark")).toMatchObject({ totalHits: 1, coverage: { notices: [] } });
  await memory.indexRebuild();
  expect(existsSync(home.data)).toBe(false);
});

test("passwords on command lines and in credential files are masked, and the commands stay readable", async () => {
  const home = temporaryHome().copyCase("command-line-passwords");
  const exported = JSON.stringify(await (await home.refreshed()).export("11111111", { format: "json" }));
  expect(exported + storedText(home)).not.toMatch(/fake\d/i);
  for (const command of [
    "az login -u ci@example.com -p ",
    "redis-cli -h cache.example -a ",
    "ssh ci@host.example",
  ])
    expect(exported).toContain(command);
});
