import { existsSync, readFileSync, statSync } from "node:fs";
import { withoutRecall } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { tryLock } from "@backtrail/store";
import { RECORDED, wholeContext } from "@backtrail/testing/corpus-sessions";
import { CORPORA, filesIn, Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { githubToken } from "@backtrail/testing/secrets";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import MarkdownIt from "markdown-it";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checksumOf } from "../../archive/src/export/bundle.js";
import type { Memory } from "../src/index.js";
import { exportResultSchema, importSessionResultSchema } from "../src/schemas.js";

const home = new Home().copyCorpus(...Object.keys(CORPORA));
let recorded: Memory;
beforeAll(async () => {
  recorded = await home.refreshed();
});
afterAll(() => home.dispose());

const contentOf = async (memory, id, options = {}) =>
  exportResultSchema.parse(await memory.export(id, options)).content;

async function imported(content, target = temporaryHome()) {
  const memory = await target.write("export", content).open();
  const result = importSessionResultSchema.parse(await memory.importSession(target.at("export")));
  return { memory, outcomes: result.sessions.map(({ outcome }) => outcome) };
}

/** An export that was changed by someone who knows the format. */
function crafted(content: string, change) {
  const bundle = JSON.parse(content);
  change(bundle);
  return JSON.stringify({ ...bundle, sha256: checksumOf(bundle.files, bundle.chunks) });
}

describe("Markdown and HTML", () => {
  test.each(["md", "html"])(
    "%s has a header, and thinking and tools unless told otherwise",
    async (format) => {
      const whole = await contentOf(recorded, "f30b7a7f", { format });
      for (const text of [
        "6 s",
        "3,780 in, 450 out",
        "Read × 3",
        "799eac47-",
        "40b6935 Round",
        "capybarathink",
        "axolotlread",
      ])
        expect(whole).toContain(text);
      const talk = await contentOf(recorded, "f30b7a7f", { format, noThinking: true, noTools: true });
      expect(talk).toContain("lemurreply");
      expect(talk).not.toMatch(/capybarathink|axolotlread/);
      expect(withoutRecall(whole)).not.toContain("lemurreply");
    },
  );

  test("holds sub-agents, spilled output and rewound turns", async () => {
    expect(await contentOf(recorded, "bc8993a5")).toMatch(/## Sub-agent Check the docs, turn 0/);
    expect(await contentOf(recorded, "944aa873")).toContain("narwhalspill");
    expect(await contentOf(recorded, "ae055493")).toMatch(
      /left behind by a rewind\*\n\n\*\*User\*\*\n\nGo with Redis/,
    );
  });

  test("keeps nested fences intact, and an open one from swallowing the next turn", async () => {
    const nested = "```js\nlet a = <b>1</b>;\n```";
    const session = claude("one").prompt("Show it").run("cat a.md", `\`\`\`\`md\n${nested}\n\`\`\`\``);
    session.reply(`Here, with \`<i>\`:\n\n${nested}`).turn("Cut short", "```sh\nnever closed").turn("After");
    const tokens = new MarkdownIt().parse(await contentOf(await memoryOf(session), "one"), {});
    expect(tokens.filter(({ type }) => type === "fence").map(({ content }) => content)).toEqual([
      "command: cat a.md\n",
      `\`\`\`\`md\n${nested}\n\`\`\`\`\n`,
      "let a = <b>1</b>;\n",
      "```sh\nnever closed\n",
    ]);
    expect(tokens.map(({ content }) => content)).toEqual(
      expect.arrayContaining(["Turn 2", "Here, with `<i>`:"]),
    );
  });

  test("lets no text become a tag, a link or an image", async () => {
    const markup = "<script>a()</script> <img src=x onerror=a()> ![i](http://localhost/i.png)";
    const session = claude("one").title(markup).prompt(markup).thinking(`- \`\`\`\n${markup}\n\`\`\``);
    session
      .tool(markup, { [markup]: markup }, `</pre>${markup}`)
      .reply(`${markup} [a](javascript:a()) [b](http://localhost/)`);
    const memory = await memoryOf(session);
    const html = await contentOf(memory, "one", { format: "html" });
    expect(html).not.toMatch(/<(?:script|img|a|link|iframe)\b/);
    expect(html).toContain("default-src 'none'");
    expect(html).toContain("&lt;script&gt;a()&lt;/script&gt;");
    const rendered = new MarkdownIt({ html: true }).render(await contentOf(memory, "one"));
    expect(rendered).not.toMatch(/<(?:script|img)\b/);
  });
});

test.each(["md", "html", "json", "jsonl"])(
  "%s is masked by rules that are newer than the archive",
  async (format) => {
    const home = temporaryHome(claude("one").prompt("Use ACME-1234").run("echo ACME-5678", "ACME-5678"));
    await home.refreshed();
    const memory = await home.configure({ redaction: { patterns: ["ACME-\\d+"] } }).open();
    const { output, content } = await memory.export("one", { output: home.at(`one.${format}`) });
    expect(content).toBeNull();
    expect(readFileSync(output, "utf8")).toMatch(
      format === "md" ? /^<!-- / : format === "html" ? /^<!doctype/ : /^\{/,
    );
    expect(readFileSync(output, "utf8")).toContain("Use [REDACTED:custom]");
    expect(readFileSync(output, "utf8")).not.toContain("ACME");
    if (process.platform !== "win32") expect(statSync(output).mode & 0o077).toBe(0);
  },
);

test("a JSON export cannot be asked to leave things out", async () => {
  await expect(recorded.export("f30b7a7f", { format: "json", noTools: true })).rejects.toThrow(/is whole/);
});

describe("a fork's JSON export", () => {
  test("holds no prompt that a recorded parent was given after the fork", async () => {
    const withheld = new Set();
    for (const { id, corpus } of RECORDED.filter((each) => each.fork ?? each.forkParent)) {
      const { content, session } = await recorded.export(id, { format: "json" });
      const lines = JSON.parse(content)
        .chunks.map(({ text }) => text)
        .join("");
      const { turns } = await recorded.context(session.forkedFrom.sessionId, { full: true });
      for (const { userMessage } of turns
        .slice(session.forkedFrom.turn + 1)
        .filter((turn) => turn.userMessage)) {
        expect(lines.includes(JSON.stringify(userMessage).slice(1, -1)), userMessage).toBe(false);
        withheld.add(corpus);
      }
    }
    expect(withheld).toEqual(new Set(Object.keys(CORPORA)));
  });

  test("holds the sub-agents that it inherited and no later one, and a later export completes the parent", async () => {
    const parent = claude("parent").prompt("Plan it");
    const early = parent.agent("early").turn("walrus");
    parent
      .tool("Agent", { prompt: "walrus" }, "Done.", { toolUseResult: { agentId: "early" } })
      .reply("Planned.");
    const fork = parent.fork("fork").turn("Go on");
    parent.raw({ type: "queue-operation", content: "private" }).turn("private").title("private");
    const source = await memoryOf(parent, fork, early, parent.agent("late").turn("private"));
    const content = await contentOf(source, "fork", { format: "json" });
    expect(content).not.toContain("private");

    const target = temporaryHome();
    const { memory } = await imported(content, target);
    expect((await memory.context("parent")).agents.map(({ agentId }) => agentId)).toEqual(["early"]);
    await imported(await contentOf(source, "parent", { format: "json" }), target);
    expect(await wholeContext(memory, "parent")).toEqual(await wholeContext(source, "parent"));
  });
});

describe("import session", () => {
  const rich = RECORDED.filter(
    (each) =>
      each.fork ??
      each.forkParent ??
      each.rewind ??
      each.revertedPrompts ??
      each.compressed ??
      (each.subagents?.length || /huge/.test(each.name)),
  );
  test.each(rich.map((each, at) => ({ ...each, format: at % 2 ? "json" : "jsonl" })))(
    "gives the same context for $name, from $format",
    async ({ id, format }) => {
      const { memory } = await imported(await contentOf(recorded, id, { format }));
      expect(await wholeContext(memory, id)).toEqual(await wholeContext(recorded, id));
    },
  );

  test("carries turns that a rewrite took away, and outlives a rebuild", async () => {
    const session = copilot("one").turn("Plan it");
    const kept = session.records.length;
    const first = temporaryHome(session.turn("Use XML"));
    const source = await first.refreshed();
    session.records.length = kept;
    first.save(session.turn("Use CSV instead"));
    await source.refresh();
    const { memory } = await imported(await contentOf(source, "one", { format: "json" }));
    await memory.indexRebuild();
    expect((await memory.context("one")).turns.map(({ abandoned }) => abandoned)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("takes an export of a memory that writes nothing", async () => {
    const source = await temporaryHome(codex("one").turn("Hello")).refreshed({ ephemeral: true });
    const { memory } = await imported(await contentOf(source, "one", { format: "json" }));
    expect(await memory.context("one")).toEqual(await source.context("one"));
  });

  test("adds nothing twice, and only the new turns of a later export", async () => {
    const session = claude("one").turn("First heron");
    const [first, second] = [temporaryHome(session), temporaryHome()];
    const source = await first.refreshed();
    const early = await contentOf(source, "one", { format: "json" });
    expect((await imported(early, first)).outcomes).toEqual(["present"]);
    expect((await imported(early, second)).outcomes).toEqual(["imported"]);
    expect((await imported(early, second)).outcomes).toEqual(["present"]);

    first.save(session.turn("Second"));
    await source.refresh();
    const { memory } = await imported(await contentOf(source, "one", { format: "json" }), second);
    expect(await wholeContext(memory, "one")).toEqual(await wholeContext(source, "one"));
    expect((await memory.search("heron")).results.flatMap(({ hits }) => hits)).toHaveLength(1);
  });

  test("masks secrets that the file holds, and leaves audit events", async () => {
    const source = await memoryOf(claude("one").turn("Use PLACE"));
    const content = crafted(await contentOf(source, "one", { format: "json" }), ({ chunks }) => {
      chunks[0].text = chunks[0].text.replace("PLACE", githubToken);
    });
    const { memory } = await imported(content);
    expect((await memory.context("one")).turns[0].userMessage).toBe("Use [REDACTED:github-token]");
    await source.refresh();
    expect(await source.events({ type: "audit_export" })).toMatchObject([
      { session_id: "one", format: "json" },
    ]);
    expect(await memory.events({ type: "audit_import" })).toMatchObject([{ session_id: "one" }]);
  });

  test.each([
    [{ sessions: ["one"] }, "forgotten", []],
    [{ projects: ["shop"] }, "forgotten", []],
    [{ before: "2026-04-01T00:00:00Z" }, "forgotten", []],
    [{ text: "marmotword" }, "imported", ["Call [REDACTED:forgotten] now"]],
  ])("does not bring back %j", async (what, outcome, titles) => {
    const content = await contentOf(await memoryOf(claude("one").turn("Call marmotword now")), "one", {
      format: "json",
    });
    const target = temporaryHome().write(".backtrail/events/other/tombstones.jsonl", [
      Tombstones.create(what),
    ]);
    const { memory, outcomes } = await imported(content, target);
    expect(outcomes).toEqual([outcome]);
    expect((await memory.sessions()).map(({ title }) => title)).toEqual(titles);
  });

  test.each([
    ["excluded", { exclude: { directories: ["/work/shop"] } }],
    ["expired", { archive: { maxAgeDays: 1 } }],
  ])("leaves out a session that is %s here", async (outcome, config) => {
    const content = await contentOf(await memoryOf(claude("one").turn("Hello")), "one", { format: "json" });
    const target = temporaryHome().configure(config);
    expect((await imported(content, target)).outcomes).toEqual([outcome]);
    expect(existsSync(target.at(".backtrail/archive"))).toBe(false);
  });

  test("waits for another writer", async () => {
    const target = temporaryHome().write("export", await contentOf(recorded, "ae055493", { format: "json" }));
    const release = tryLock(target.at(".backtrail/state/writer.lock"));
    const waiting = (await target.open()).importSession(target.at("export"), {
      signal: AbortSignal.timeout(300),
    });
    await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
    release();
    expect(existsSync(target.at(".backtrail/archive"))).toBe(false);
  });

  test.each([
    [
      "a later version",
      "json",
      (text) => text.replace('"version":1', '"version":2'),
      "newer_format",
      /Upgrade/,
    ],
    [
      "a later version of lines",
      "jsonl",
      (text) => `${text.replace('"version":1', '"version":2')}?`,
      "newer_format",
      /Upgrade/,
    ],
    ["half of a document", "json", (text) => text.slice(0, 9000), "invalid_export", /not a whole/],
    [
      "lines without their last",
      "jsonl",
      (text) => text.slice(0, text.lastIndexOf("\n")),
      "invalid_export",
      /cut short/,
    ],
    ["a changed word", "json", (text) => text.replaceAll("Redis", "Radis"), "invalid_export", /checksum/],
    [
      "a transcript that passes for a side file",
      "json",
      (text) => crafted(text, ({ files }) => Object.assign(files[0], { format: "text" })),
      "invalid_export",
      /does not fit its role/,
    ],
    ["other JSON", "json", () => '{"name":"x"}', "invalid_export", /not a session/],
    ["an empty file", "json", () => "", "invalid_export", /not a whole/],
    ["Markdown", "md", (text) => text, "invalid_export", /as json or jsonl/],
  ])("refuses %s, and changes nothing", async (_, format, damage, code, message) => {
    const target = temporaryHome();
    const attempt = imported(damage(await contentOf(recorded, "ae055493", { format })), target);
    await expect(attempt).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(filesIn(target.path)).toEqual(["export"]);
  });

  test.each([claude, codex, copilot])(
    "keeps crafted names inside the data folder, and out of a restore (%#)",
    async (start) => {
      const source = await memoryOf(start("one").turn("Hello"));
      const content = crafted(await contentOf(source, "one", { format: "json" }), ({ files, chunks }) => {
        const up = "../../../../escaped";
        const names = [
          { role: `side/${up}` },
          { role: `side/tool-results/../${up}` },
          { role: `agent/x/${up}` },
          { role: "side/..\\..\\escaped" },
          { role: "side/events.jsonl" },
          { role: "side/agent-x.jsonl" },
          { sessionId: up },
        ];
        for (const name of names)
          chunks.push({
            ...chunks[0],
            file:
              files.push({
                ...files[0],
                format: name.role?.startsWith("side/") ? "text" : "lines",
                ...name,
              }) - 1,
          });
        files[0].sourcePath = `/x/subagents/${up}/rollout-2026-01-01T-one.jsonl`;
      });
      const outer = temporaryHome().write("export", content);
      const memory = await outer.open({ env: { HOME: outer.at("a/b/c") } });
      await memory.importSession(outer.at("export"));
      const outside = () => filesIn(outer.path).filter((path) => !path.includes(".backtrail"));
      expect(outside()).toEqual(["export"]);
      await memory.restore("one");
      await expect(memory.restore("../../../../escaped")).rejects.toMatchObject({ code: "not_resumable" });
      expect(outside()).toEqual([expect.stringMatching(/^a.b.c.\.c.*one.*\.jsonl$/), "export"]);
    },
  );
});
