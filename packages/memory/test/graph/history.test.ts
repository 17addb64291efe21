import { existsSync } from "node:fs";
import { commit, edit, graphMemory, read, storedGraph } from "@backtrail/testing/graph";
import { Home, temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../../src/index.js";

function cacheAdded() {
  const session = claude("added-session", { at: "2026-03-01T10:00:00Z" }).title("Speed up products");
  read(session.prompt("Why is the product page slow?"), "src/products.ts").reply(
    "The product query joins three tables.",
  );
  session.turn("Tell me a joke", "No.").turn("Options?", "We decided to cache product pages in Redis.");
  edit(session.prompt("ok do it"), "src/products.ts", "query()", "cached(query)");
  return commit(session, "a1b2c3d", "Cache products").reply("Done.");
}

function cacheDropped() {
  const session = claude("dropped-session", { at: "2026-03-02T09:00:00Z" });
  edit(
    read(session.prompt("Cached product prices are stale"), "src/products.ts"),
    "src/products.ts",
    "cached(query)",
    "query()",
  );
  return session.reply("We decided to drop the Redis cache of product pages.");
}

const event = (event_id, type, fields) => ({
  event_id,
  type,
  timestamp: "2026-03-03T10:00:00Z",
  project: "shop",
  project_id: "/work/shop",
  ...fields,
});
const EVENTS = [
  event("inv", "investigation", {
    symptom: "Checkout hangs",
    hypothesis: "A lock is held",
    files: ["src/lock.ts"],
    cwd: "/work/shop",
  }),
  event("out", "investigation_outcome", {
    resolves: "inv",
    outcome: "confirmed",
    evidence: "The lock was held",
  }),
  event("wrap", "milestone_session_wrapup", {
    description: "Released it.",
    decisions: ["Sign every tag", 7],
    playbook_id: "release",
    session_id: "r1",
  }),
  event("edit", "tool_file_edit", {
    files: ["VERSION"],
    playbook_id: "release",
    session_id: "r2",
    timestamp: "2026-03-04T10:00:00Z",
  }),
  event("git-a1b2c3d", "git_commit", { commit_hash: "a1b2c3d4e5f6", title: "Cache products" }),
  event("note", "custom_note", { summary: "Lunch" }),
];
const all = ({ projects }) => projects.flatMap(({ observations }) => observations);

describe("the graph of our own history", () => {
  const home = new Home();
  let memory: Memory;
  beforeAll(async () => {
    const blog = read(
      claude("blog-session", { cwd: "/work/blog" }).prompt("Which product is listed?"),
      "src/products.ts",
    ).reply("The blog lists no product.");
    memory = await graphMemory(
      home.save(cacheAdded(), cacheDropped(), blog).write(".backtrail/events/log.jsonl", EVENTS),
    );
  });
  afterAll(() => home.dispose());

  test("holds turns that did something, each commit once, wrap-ups and investigations", async () => {
    const found = all(await memory.graphSearch("", { project: "shop", limit: 50 }));
    expect(found.map(({ type, title }) => `${type}: ${title}`).sort()).toEqual([
      "change: Cache products",
      "change: Changed products.ts for: Cached product prices are stale",
      "commit: Cache products",
      "decision: Cache product pages in Redis.",
      "decision: Drop the Redis cache of product pages.",
      "decision: Sign every tag",
      "discovery: Answered: Options? — We decided to cache product pages in Redis.",
      "discovery: Found: The product query joins three tables.",
      "investigation: Checkout hangs",
      "outcome: confirmed: The lock was held",
      "tool_file_edit: tool_file_edit",
      "wrapup: Released it.",
    ]);
  });

  test("search spans projects, names sessions and arcs, and lists a superseded decision last", async () => {
    const found = await memory.graphSearch("products");
    expect(found.projects.map(({ project }) => project).sort()).toEqual(["blog", "shop"]);
    expect(found.arcs.map((arc) => arc.map(({ sessionId }) => sessionId))).toEqual([
      ["added-session", "dropped-session"],
    ]);
    expect(found.projects.find(({ project }) => project === "shop").observations.at(-1)).toMatchObject({
      sessionTitle: "Speed up products",
      concepts: ["redis"],
      supersededBy: { ref: expect.stringContaining("dropped-session/turn/0") },
    });
    expect(all(await memory.graphSearch("products", { since: "2026-03-02" }))).toHaveLength(2);
    expect((await memory.graphSearch("stale")).arcs).toEqual([]);
    expect(all(await memory.graphSearch("zeppelin"))).toEqual([]);
  });

  test("a turn's neighbours have direction, and evidence whose ref opens", async () => {
    const { center, nodes, edges } = await memory.graphNeighbors("backtrail://added-se/turn/3", {
      maxResults: 3,
    });
    expect(
      nodes.slice(1).map(({ via, hop }) => [via.type, via.source === center.key ? "out" : "in", hop]),
    ).toEqual([
      ["led_to", "out", 1],
      ["led_to", "in", 1],
      ["depends_on", "in", 1],
    ]);
    for (const { evidence } of edges)
      expect(await memory.context(evidence.ref)).toHaveProperty("contentBlocks");
  });

  test.each([
    { target: "backtrail://event/inv", reaches: "confirmed: The lock was held" },
    { target: "a1b2c3d", reaches: "Cache products" },
    { target: "dropped-session", reaches: "Speed up products" },
    { target: "/work/blog/src/products.ts", reaches: "Found: The blog lists no product." },
  ])("the best neighbour of $target is $reaches", async ({ target, reaches }) => {
    expect((await memory.graphNeighbors(target)).nodes[1].label).toBe(reaches);
  });

  test("a file's history spans projects, unless its path is absolute", async () => {
    const totals = async (path) =>
      (await memory.graphFile(path)).projects.map(({ project, total }) => `${project} ${total}`);
    expect(await totals("src/products.ts")).toEqual(["blog 1", "shop 3"]);
    expect(await totals("products.ts")).toEqual(["blog 1", "shop 3"]);
    expect(await totals("/work/shop/src/products.ts")).toEqual(["shop 3"]);
    expect(await totals("ducts.ts")).toEqual([]);
  });

  test("a timeline names the session continued, even one before its window", async () => {
    const { sessions } = await memory.graphTimeline("SHOP", { since: "2026-03-02" });
    expect(sessions.map(({ sessionId, continues }) => [sessionId, continues?.title])).toEqual([
      ["dropped-session", "Speed up products"],
      ["r1", undefined],
      ["r2", undefined],
    ]);
    expect(await memory.graphTimeline("shop", { maxSessions: 1 })).toMatchObject({
      hasEarlier: true,
      sessions: [{ sessionId: "r2" }],
    });
  });

  test("a playbook's runs are those of the events that name it", async () => {
    const { runs, filesModified } = await memory.graphPlaybook("release");
    expect(runs.map(({ sessionId, observations }) => [sessionId, observations.length])).toEqual([
      ["r1", 2],
      ["r2", 1],
    ]);
    expect(filesModified).toEqual(["VERSION"]);
  });

  test("a search hit on a replaced decision is marked", async () => {
    await memory.graphRebuild();
    const hits = (await memory.search("decided Redis")).results.flatMap(({ sessionId, hits }) =>
      hits.map((hit) => [sessionId, Boolean(hit.supersededBy)]),
    );
    expect(Object.fromEntries(hits)).toEqual({ "added-session": true, "dropped-session": false });
  });

  test.each([
    ["graphNeighbors", " ", {}, "invalid_argument"],
    ["graphNeighbors", "backtrail://added-session/turn/9", {}, "turn_not_found"],
    ["graphNeighbors", "backtrail://event/none", {}, "event_not_found"],
    ["graphSearch", "x", { format: "png" }, "invalid_argument"],
    ["graphFile", "x", { limit: 0 }, "invalid_argument"],
  ])("%s(%j, %j) fails with %s", async (method, operand, options, code) => {
    await expect(memory[method](operand, options)).rejects.toMatchObject({ code });
  });
});

test("after each kind of change, the graph equals one built anew, ids included", async () => {
  const [added, dropped] = [cacheAdded(), cacheDropped()];
  const home = temporaryHome();
  const memory = await graphMemory(home);
  const remote = { git: { repository_url: "https://example.com/acme/shop.git" } };
  const changes = {
    "events arrive": () => home.write(".backtrail/events/log.jsonl", EVENTS),
    "a session arrives": () => home.save(dropped),
    "an older one arrives, which made a logged commit": () => home.save(added),
    "a session grows": () =>
      home.save(read(added.at("2026-03-05T10:00:00Z").prompt("And now?"), "src/products.ts")),
    "its last turn grows": () => home.save(edit(added, "src/cart.ts", "a", "b").reply("Changed the cart.")),
    "a turn is rewound": () =>
      home.save(Object.assign(added, { head: added.records.at(-7).uuid }).turn("Never mind")),
    "another client names the folder's repository": () =>
      home.save(codex("named", {}, remote).prompt("Test").run("npm test", "ok").reply("Fine.")),
    "events vanish": () => home.write(".backtrail/events/log.jsonl", EVENTS.slice(1, 3)),
  };
  let last: unknown;
  for (const [name, change] of Object.entries(changes)) {
    change();
    await memory.refresh();
    await memory.graphSearch();
    const updated = storedGraph(home);
    expect(updated, name).not.toEqual(last);
    await memory.graphRebuild();
    expect(updated, name).toEqual(storedGraph(home));
    last = updated;
  }
  await memory.indexRebuild();
  await memory.graphSearch();
  expect(storedGraph(home)).toEqual(last);
  expect(
    new Set(
      storedGraph(home)
        .observations.filter(({ root }) => root)
        .map(({ projectId }) => projectId),
    ),
  ).toEqual(new Set(["example.com/acme/shop"]));
}, 30_000);

test("index links the graph, so the first question links nothing", async () => {
  const memory = await temporaryHome(cacheAdded(), cacheDropped()).open();
  await memory.index();
  const reports = [];
  const { projects } = await memory.graphSearch("Redis", { onProgress: (report) => reports.push(report) });
  expect([projects.length, reports]).toEqual([1, []]);
});

test("a search builds no graph, upkeep builds a small one, and a damaged one is replaced", async () => {
  const home = temporaryHome(cacheAdded(), cacheDropped());
  const memory = await graphMemory(home);
  const path = ".backtrail/index/graph.db";
  await memory.search("Redis");
  expect(existsSync(home.at(path))).toBe(false);
  await memory.upkeep();
  const built = storedGraph(home);

  home.write(path, "not a database, but long enough to be taken for the start of one");
  expect((await memory.search("Redis")).results).toHaveLength(2);
  await memory.graphSearch();
  expect(storedGraph(home)).toEqual(built);
});

test("a search for outcomes marks a superseded decision before any graph exists", async () => {
  const memory = await graphMemory(temporaryHome(cacheAdded(), cacheDropped()));
  const { results } = await memory.search("Redis", { outcomes: true });
  const marked = results.filter(({ hits }) => hits.some((hit) => hit.supersededBy));
  expect(marked.map(({ sessionId }) => sessionId)).toEqual(["added-session"]);
});

test("an ephemeral memory answers, and writes nothing", async () => {
  const home = temporaryHome(cacheAdded());
  expect(all(await (await graphMemory(home, { ephemeral: true })).graphSearch("Redis"))).toHaveLength(2);
  expect(existsSync(home.data)).toBe(false);
});

test("a session that grows turn by turn has the graph of one build, whatever each turn does", async () => {
  const session = claude("growing-session").turn("Hello", "Hi.").turn("Any idea?", "Cache the prices.");
  const home = temporaryHome(session.turn("And then?", "Drop the index."));
  const memory = await graphMemory(home);
  const steps = [
    () => edit(session.prompt("sounds right, go"), "src/a.ts", "a", "b"),
    () => read(session, "src/b.ts").reply("Done."),
    () => commit(session.prompt("commit it"), "a1b2c3d", "Drop the index").reply("Shall I push?"),
    () => session.turn("ok", "Pushed. I could also tag it."),
    () => session.turn("ok do it", "Tagged."),
  ];
  await memory.graphRebuild();
  for (const step of steps) {
    home.save(step());
    await memory.refresh();
    await memory.graphSearch();
    const updated = storedGraph(home);
    await memory.graphRebuild();
    expect(updated).toEqual(storedGraph(home));
  }
  const [entry] = (await memory.why("src/a.ts")).entries;
  expect(entry.request.prompt).toBe("And then?");
}, 30_000);

test("the graph calls a decision superseded only when its event does", async () => {
  const memory = await graphMemory(
    temporaryHome(
      claude("queue", { at: "2026-03-01" }).turn("Which?", "We decided to use Redis for the mail job queue."),
      claude("retries", { at: "2026-03-05" }).turn(
        "And failures?",
        "We decided to retry the mail job queue hourly instead of daily.",
      ),
    ),
  );
  expect((await memory.events({ type: "decision" })).map((event) => event.replaced_by)).toEqual([
    undefined,
    undefined,
  ]);
  const decisions = all(await memory.graphSearch("mail")).filter(({ type }) => type === "decision");
  expect(decisions.map(({ supersededBy }) => supersededBy)).toEqual([null, null]);
});
