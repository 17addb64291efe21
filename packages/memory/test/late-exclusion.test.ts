import { readFileSync } from "node:fs";
import { appendEvent } from "@backtrail/schema/log";
import { tryLock } from "@backtrail/store";
import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const SECRET = /walrus|hushco/i;

/** A memory that is open, with a wiki and a graph, when one of its two projects is excluded. */
async function excludedLater(exclude) {
  const decide = (id, cwd, animal) =>
    claude(id, { cwd, at: Date.now() - 3_600_000 })
      .turn(
        `How do we feed the ${animal}?`,
        `We decided to feed the ${animal} at noon, because the keeper is there.`,
      )
      .run(`feed ${animal}`, `${animal} fed`)
      .reply("Done.");
  const home = temporaryHome(
    decide("hidden-session", "/work/hushco", "walrus"),
    decide("shown-session", "/work/zoo", "heron"),
  );
  await appendEvent(
    { type: "custom_note", summary: "walrus note", session_id: "hidden-session" },
    { env: home.env },
  );
  const memory = await home.refreshed();
  await memory.wikiBuild();
  home.write(
    ".backtrail/wiki/topics/walrus.md",
    "# Walrus\n\nAll about it.\n\n- It eats at noon ([turn 0](backtrail://hidden-session/turn/0))\n",
  );
  home.write(".backtrail/wiki/mine.md", "# Mine\n\nI feed birds.\n\nSee [the walrus](topics/walrus.md).\n");
  const answers = async () => ({
    search: await memory.search("feed noon", { limit: 50 }),
    wikiHits: await memory.search("feed noon", { kind: "wiki" }),
    query: await memory.wikiQuery("feed at noon"),
    pages: await Promise.all((await memory.wikiPages()).pages.map(({ page }) => memory.wikiShow(page))),
    pending: await memory.wikiPending(),
    graph: await memory.graphSearch("feed noon"),
    events: await memory.events({ limit: 100 }),
    sessions: await memory.sessions(),
    stats: await memory.stats(),
    suggestions: await memory.suggest("wal"),
  });
  const leaking = async () =>
    Object.entries(await answers()).flatMap(([name, answer]) =>
      SECRET.test(JSON.stringify(answer)) ? name : [],
    );
  expect(await leaking()).toEqual(Object.keys(await answers()));
  home.configure({ exclude });
  return { home, memory, leaking };
}

test.each([{ projects: ["hushco"] }, { directories: ["/work/hushco"] }])(
  "%j holds for every answer at once, with no refresh, and can be lifted",
  async (exclude) => {
    const { home, memory, leaking } = await excludedLater(exclude);
    expect(await leaking()).toEqual([]);
    for (const call of [memory.export, memory.context, memory.handoff, memory.wikiRead])
      await expect(call("hidden-session")).rejects.toThrow(/not found/i);
    expect(JSON.stringify(await memory.focus("hushco"))).not.toMatch(/walrus/);
    expect(JSON.stringify(await memory.wikiQuery("feed the heron at noon"))).toMatch(/feed the heron/);
    expect((await memory.wikiShow("mine")).markdown).toContain("I feed birds.");
    expect(readFileSync(home.at(".backtrail/wiki/topics/walrus.md"), "utf8")).toContain("eats at noon");
    home.configure({});
    expect(await leaking()).toHaveLength(10);
  },
);

test("it holds while another process is writing the index", async () => {
  const { home, leaking } = await excludedLater({ projects: ["hushco"] });
  const release = tryLock(home.at(".backtrail/state/writer.lock"));
  expect(await leaking().finally(release)).toEqual([]);
});

test("one refresh says that the archive still has it, with a command that removes just that", async () => {
  const { memory } = await excludedLater({ directories: ["/work/hushco"] });
  await memory.upkeep();
  expect((await memory.refresh()).warnings).toEqual([
    expect.stringMatching(/1 session that the archive still has.*`backtrail forget --project hushco`/),
  ]);
  expect((await memory.refresh()).warnings).toEqual([]);
  expect((await memory.forget({ project: "hushco", dryRun: true })).sessions).toMatchObject([
    { sessionId: "hidden-session" },
  ]);
});

test("a person gets the notice though a server and a hook refreshed first", async () => {
  const { memory } = await excludedLater({ projects: ["hushco"] });
  const run = async (operation, options = {}) =>
    (await memory.perform({ operation, options, refresh: true })).warnings;
  await memory.refresh();
  await run("sessionStart", { deliver: true, cwd: "/work/shop" });
  expect(await run("sessions")).toEqual([expect.stringContaining("the archive still has")]);
  expect([...(await run("sessions")), ...(await memory.refresh()).warnings]).toEqual([]);
});

test("it holds for vectors that were made before", async () => {
  const { config: embedder } = await temporaryEmbedder();
  const home = temporaryHome(
    claude("hidden", { cwd: "/work/hushco" }).prompt("signin feels sluggish"),
    claude("shown").prompt("Why is login slow?"),
  );
  const memory = await home.configure({ embedder }).refreshed();
  await memory.embed();
  const found = async () =>
    (await memory.search("slow login", { mode: "semantic" })).results
      .map(({ sessionId }) => sessionId)
      .sort();
  expect(await found()).toEqual(["hidden", "shown"]);
  home.configure({ embedder, exclude: { projects: ["hushco"] } });
  expect(await found()).toEqual(["shown"]);
});
