import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { appendEvent, readEvents } from "@backtrail/schema/log";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLIENTS, hasClients, Sandbox, skillFolder } from "./clients/sandbox.js";

const RELEASE = fileURLToPath(new URL("../release.mjs", import.meta.url));
const SKILLS = readdirSync(new URL("../skills", import.meta.url));

/** A word that only this client's first session says. */
const WORDS = { claude: "quokkaledger", codex: "narwhalqueue", copilot: "tapirindex" };

describe.skipIf(!hasClients)("the packed plugin in the real clients", () => {
  let box: Sandbox;
  let unpacked: string;
  const first = {};

  async function logged(type: string) {
    const events = [];
    for await (const event of readEvents({ env: box.env })) if (event.type === type) events.push(event);
    return events;
  }

  async function sessionsOf(provider: string) {
    return JSON.parse(await box.backtrail("sessions", "--provider", provider, "--json"));
  }

  beforeAll(async () => {
    box = new Sandbox();
    // Not the usual folder, so every client has to pass the variable on to the hook and the server.
    box.env.BACKTRAIL_HOME = box.at("memory");
    box.write("memory/config.json", { sessionStart: { recent: true } });
    await box.printed(["git", "init"]);
    await box.printed(["git", "commit", "--allow-empty", "-m", "Start"]);
    await appendEvent(
      { type: "note", summary: "Releases wait for the ibisreview", cwd: box.project },
      { env: box.env },
    );
    await box.backtrail("index");

    const archive = (await box.printed(["node", RELEASE, box.at("downloads")])).trim();
    await box.printed(["tar", "-xzf", archive], { cwd: box.at("downloads") });
    unpacked = box.at("downloads/backtrail-plugin");
    for (const client of CLIENTS) {
      await box.printed([client, "plugin", "marketplace", "add", unpacked]);
      await box.printed([client, "plugin", client === "codex" ? "add" : "install", "backtrail@backtrail"]);
      first[client] = await box.ask(client, `Add the ${WORDS[client]} module`, [
        { shell: `echo 1 > ${client}.txt && git add -A && git commit -m 'feat: work of ${client}'` },
        { skill: "remember" },
        { say: `The ${WORDS[client]} module is capped at 40 entries.` },
      ]);
    }
    await box.settled();
  });
  afterAll(() => box.dispose());

  test.each(["", "plugin"])("claude plugin validate --strict passes for ./%s", async (folder) => {
    const said = await box.printed(["claude", "plugin", "validate", "--strict", join(unpacked, folder)]);
    expect(said).toContain("Validation passed");
  });

  test("the hooks have archived every session, with no command run", async () => {
    const sessions = await (await box.open()).sessions();
    expect(sessions.map(({ provider }) => provider).sort()).toEqual([...CLIENTS]);
  });

  describe.each(CLIENTS)("%s", (client) => {
    test("logs a commit and the session's end, each once", async () => {
      const { sessionId } = (await sessionsOf(client)).at(-1);
      const own = { provider: client, session_id: sessionId, project: "shop" };
      const commits = (await logged("git_commit")).filter(({ provider }) => provider === client);
      expect(commits).toMatchObject([{ ...own, summary: expect.stringContaining(`work of ${client}`) }]);
      const reason = client === "copilot" ? "complete" : "other";
      const ends = await logged(`milestone_session_end_${reason}`);
      expect(ends.filter(({ session_id }) => session_id === sessionId)).toMatchObject([own]);
    });

    test("gives the model context at the start", () => {
      expect(first[client].seen).toContain("Releases wait for the ibisreview");
    });

    test("offers every skill, and loads one", () => {
      const offered = JSON.stringify(first[client].request);
      for (const skill of SKILLS) expect(offered).toMatch(new RegExp(`(?:backtrail:|<name>)${skill}\\b`));
      expect(first[client].seen).toContain("Go only as deep as the question needs");
    });
  });

  describe.each([
    { client: "claude", other: "codex" },
    { client: "codex", other: "claude" },
    { client: "copilot", other: "codex" },
  ])("$client, in a later session", ({ client, other }) => {
    let results: string[];

    beforeAll(async () => {
      ({ results } = await box.ask(
        client,
        `What was the cap? My own word is ${client}marmot.`,
        [
          { mcp: "search", args: { query: `${WORDS[other]} capped`, provider: other } },
          ({ results }) => ({
            mcp: "context",
            args: { target: /backtrail:\/\/\S+/.exec(results[0])[0], full: true },
          }),
          { mcp: "search", args: { query: `${client}marmot` } },
          { mcp: "focus", args: {} },
          { mcp: "record", args: { type: "wrapup", summary: `${client} looked up the cap of 40 entries.` } },
          { skill: "focus" },
          (heard) => ({ shell: `node '${skillFolder("focus", heard)}/../../cli/bin.js' focus` }),
        ],
        // There a shell cannot write the data folder, but the server can.
        { args: client === "codex" ? ["--sandbox", "workspace-write"] : [] },
      ));
    });

    test(`recalls through MCP what ${other} did`, () => {
      expect(results[0]).toContain(`The ${WORDS[other]} module is capped at 40 entries.`);
      expect(results[1]).toContain(`git commit -m 'feat: work of ${other}'`);
    });

    test("is not told what it still has in view", () => {
      expect(results[2]).toContain("No hits");
    });

    test("is given the focus of the project that it works in", () => {
      expect(results[3]).toContain("shop");
      expect(results[3]).toContain("work of copilot");
    });

    test("records a wrap-up for its own session", async () => {
      const [{ sessionId }] = await sessionsOf(client);
      const wrapups = (await logged("milestone_session_wrapup")).filter(
        ({ provider }) => provider === client,
      );
      expect(wrapups).toMatchObject([{ session_id: sessionId, project: "shop" }]);
    });

    test("reaches the CLI from a skill's folder", () => {
      expect(results.at(-1)).toContain(`${client} looked up the cap`);
    });
  });

  test("after /clear, Claude Code's server recalls the session that it was started for", async () => {
    const prompts = ["The gate is called heronlatch", "/clear", "What was its name?"];
    box.write(
      "prompts.jsonl",
      prompts.map((content) => ({ type: "user", message: { role: "user", content } })),
    );
    const claude = "claude -p --verbose --input-format stream-json --output-format stream-json";
    const { results } = await box.ask(
      "claude",
      "",
      [{ say: "Noted." }, { mcp: "search", args: { query: "gate" } }],
      {
        command: ["sh", "-c", `${claude} --allowedTools mcp__plugin_backtrail_backtrail < ~/prompts.jsonl`],
      },
    );
    expect(results[0]).toContain("The gate is called heronlatch");
  });

  test("what was recalled is not indexed again", async () => {
    const found = JSON.parse(await box.backtrail("search", `"${WORDS.codex} module is capped"`, "--json"));
    expect(found.results).toMatchObject([{ provider: "codex", hits: [{ kind: "reply" }] }]);
    expect(found.totalHits).toBe(1);
  });

  test.each([".claude", ".codex"])("the copy in %s's cache needs nothing outside itself", async (home) => {
    box.remove("downloads").copyCorpus("codex");
    const cache = box.at(`${home}/plugins/cache/backtrail/backtrail`);
    const bin = join(cache, readdirSync(cache)[0], "cli/bin.js");
    // That session is compressed.
    const said = await box.printed(["node", bin, "context", "01a2abb4-7cbf"], {
      env: { BACKTRAIL_HOME: box.at(`memory${home}`) },
    });
    expect(said).toContain("Turn 0");
  });
});
