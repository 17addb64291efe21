import { commitEvent, eventsOfCall } from "@backtrail/activity";
import { eventSchemaFor } from "@backtrail/schema";
import { appendEvent } from "@backtrail/schema/log";
import { CORPORA, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, copilot, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { timelineEventSchema } from "../src/schemas.js";

const COMMITTED = "[main abc1234] Fix the rounding\n 2 files changed, 3 insertions(+), 1 deletion(-)";
const typesOf = (events) => events.map(({ type }) => type);
const hitsOf = (found) => found.results.flatMap(({ hits }) => hits);

function working(id = "s1") {
  return claude(id)
    .prompt("Mend the totals")
    .call("c1", "WebSearch", { query: "banker rounding" })
    .result("c1", 'Links: [{"title":"Half to even","url":"https://docs.example.com/even"}]')
    .call("c2", "Edit", { file_path: "/work/shop/src/cart.js" })
    .result("c2", "ok")
    .run("git commit -am 'Fix the rounding'", COMMITTED)
    .reply("Done.");
}

test("events of one instant in several sessions are listed alike, whichever was indexed first", async () => {
  const lists = [];
  for (const ids of ["abc", "bca"]) {
    const home = temporaryHome();
    const memory = await home.open();
    for (const id of ids) {
      home.save(claude(id).prompt("Go").run(`git commit -m ${id}`, `[main 123456${id}] ${id}`));
      await memory.refresh();
    }
    lists.push((await memory.events({ type: "git_commit" })).map(({ title }) => title));
  }
  expect(lists).toEqual([
    ["c", "b", "a"],
    ["c", "b", "a"],
  ]);
});

/** Logs what a hook would for one call. */
async function hook(home, session, [callId, name, input], text, timestamp?) {
  const setting = { sessionId: session.id, provider: "claude", cwd: session.cwd };
  const result = { type: "toolResult", callId, text, isError: false };
  for (const event of eventsOfCall({ type: "toolCall", callId, name, input, text: "" }, result, setting)) {
    await appendEvent({ ...event, timestamp }, { env: home.env });
  }
}

describe("events of transcripts", () => {
  test("come newest first, each with its provider, project, salience, parent and a ref that opens its turn", async () => {
    const memory = await memoryOf(working());
    const events = await memory.events();
    expect(typesOf(events)).toEqual(["git_commit", "tool_file_edit", "search_result", "research_search"]);
    const [commit, edit, result, search] = events;
    expect(commit).toMatchObject({
      event_id: "git-abc1234",
      commit_type: "fix",
      salience: 0.7,
      diff_shape: { quadrant: "surgical" },
    });
    expect(edit).toMatchObject({
      summary: "Modified: src/cart.js",
      provider: "claude",
      project: "shop",
      session_id: "s1",
    });
    expect(events.map((event) => event.parent_event_id)).toEqual([
      edit.event_id,
      search.event_id,
      search.event_id,
      undefined,
    ]);
    expect(await memory.context(result.ref)).toMatchObject({ sessionId: "s1", turnIndex: 0 });
    expect((await memory.context(`backtrail://event/${edit.event_id}`)).event.ref).toBe(edit.ref);
  });

  test.each(Object.keys(CORPORA))(
    "of the %s corpus fit their schemas, and every ref opens",
    async (corpus) => {
      const memory = await temporaryHome().copyCorpus(corpus).refreshed();
      const events = await memory.events({ limit: 1000 });
      expect(typesOf(events)).toEqual(
        expect.arrayContaining([
          "git_commit",
          "tool_file_edit",
          "research_search",
          "derived_compaction_summary",
        ]),
      );
      expect(new Set(events.map((event) => event.event_id)).size).toBe(events.length);
      for (const event of events) {
        timelineEventSchema.parse(eventSchemaFor(event.type).parse(event));
        expect(event.summary).toBeTruthy();
        await memory.context(event.ref);
      }
    },
  );

  test.each(PROVIDERS)(
    "pair a $provider call with a result that arrives in a later refresh",
    async ({ start }) => {
      const session = start("s1").prompt("Commit").run("git commit -m x", COMMITTED);
      const home = temporaryHome().write(session.path, session.records.slice(0, -1));
      const memory = await home.refreshed();
      expect(await memory.events()).toEqual([]);
      home.save(session);
      await memory.refresh();
      expect(typesOf(await memory.events())).toEqual(["git_commit"]);
      expect(await memory.events()).toEqual(await (await home.afresh()).events());
    },
  );

  test("that a fork copied belong to the parent, even when it arrives later", async () => {
    const parent = working();
    const home = temporaryHome(parent.fork("s2").turn("And now?"));
    const memory = await home.refreshed();
    expect((await memory.events({ type: "git" }))[0].session_id).toBe("s2");
    home.save(parent);
    await memory.refresh();
    expect((await memory.events()).map((event) => event.session_id)).toEqual(["s1", "s1", "s1", "s1"]);
  });

  test("include commands only when config.json asks, and never those that only look", async () => {
    const home = temporaryHome(claude("s1").prompt("Test").run("ls -la", "").run("npm test", "failed", 1));
    expect(await (await home.refreshed()).events()).toEqual([]);
    home.configure({ events: { commands: true } });
    expect(await (await home.refreshed()).events()).toMatchObject([
      { summary: "Ran: npm test", exit_code: 1 },
    ]);
  });
});

describe("one action is one event", () => {
  test("when a hook, a transcript and git all saw it", async () => {
    const session = working();
    const home = temporaryHome();
    await hook(home, session, ["c2", "Edit", { file_path: "/work/shop/src/cart.js" }], "ok");
    await appendEvent(
      { ...commitEvent({ hash: "abc1234def", subject: "Fix the rounding" }), author: "dev" },
      { env: home.env },
    );
    const memory = await home.refreshed();
    expect(hitsOf(await memory.search("cart.js"))).toMatchObject([{ kind: "event" }]);

    home.save(session);
    await memory.refresh();
    expect(await memory.events({ type: "tool_file_edit" })).toMatchObject([
      { ref: expect.stringContaining("toolCall/c2") },
    ]);
    expect(await memory.events({ type: "git_commit", session: "s1" })).toMatchObject([
      { author: "dev", commit_hash: "abc1234def", provider: "claude" },
    ]);
    expect(hitsOf(await memory.search("cart.js"))).toMatchObject([{ kind: "toolInput" }]);
    expect(hitsOf(await memory.search("rounding", { type: "git_commit" }))).toMatchObject([
      { eventType: "git_commit" },
    ]);
  });

  test("when the client gives hooks no call id, by input and order", async () => {
    const session = copilot("s1")
      .prompt("Ship")
      .run("git push", "ok")
      .run("git push", "ok")
      .run("git push --tags", "ok");
    const home = temporaryHome(session);
    for (const second of [2, 4])
      await hook(home, session, ["", "Bash", { command: "git push" }], "ok", `2026-03-01T10:00:0${second}Z`);
    const events = await (await home.refreshed()).events();
    expect(events.map(({ ref }) => /toolCall\/([^/]+)/.exec(ref)?.[1])).toEqual(
      session.records
        .flatMap(({ type, data }) => (type === "tool.execution_start" ? data.toolCallId : []))
        .reverse(),
    );
  });

  test("but two commits that share seven digits stay two", async () => {
    const home = temporaryHome();
    for (const hash of ["abc1234aaa", "abc1234bbb", "abc1234bbb"])
      await appendEvent(commitEvent({ hash, subject: hash }), { env: home.env });
    expect(await (await home.refreshed()).events()).toHaveLength(2);
  });
});

describe("listing", () => {
  test("filters by type, family, project, session and time, and cuts after filtering", async () => {
    const other = claude("s2", { cwd: "/work/blog", at: "2026-04-01T10:00:00Z" })
      .prompt("Ship")
      .run("git push", "ok");
    const memory = await memoryOf(working(), other);
    expect(typesOf(await memory.events({ type: "git" }))).toEqual(["git_push", "git_commit"]);
    expect(typesOf(await memory.events({ type: "research_*,git_push" }))).toEqual([
      "git_push",
      "research_search",
    ]);
    expect(typesOf(await memory.events({ project: "shop", limit: 1 }))).toEqual(["git_commit"]);
    expect(typesOf(await memory.events({ session: "s2" }))).toEqual(["git_push"]);
    expect(typesOf(await memory.events({ since: "2026-03-15" }))).toEqual(["git_push"]);
    expect(await memory.events({ before: "2026-03-15" })).toHaveLength(4);
    expect(await memory.events({ type: "'; DROP TABLE events" })).toEqual([]);
  });

  test("a thread has what led to an event and what followed, but no sibling", async () => {
    const home = temporaryHome(working());
    await appendEvent({ type: "custom_review", related_ids: ["git-abc1234"] }, { env: home.env });
    const memory = await home.refreshed();
    const [edit] = await memory.events({ type: "tool_file_edit" });
    expect(typesOf(await memory.events({ thread: edit.event_id }))).toEqual([
      "custom_review",
      "git_commit",
      "tool_file_edit",
      "research_search",
    ]);
    expect(await memory.events({ thread: edit.event_id, project: "shop" })).toHaveLength(3);
    expect(await memory.events({ thread: edit.event_id, provider: "codex" })).toEqual([]);
    await expect(memory.events({ thread: "nothing" })).rejects.toMatchObject({ code: "event_not_found" });
  });

  test("a session that left no transcript has its parents and threads, whoever logged in between", async () => {
    const home = temporaryHome();
    const log = (event_id, session_id, time) =>
      appendEvent(
        { event_id, session_id, type: "custom_step", timestamp: `2026-03-01T10:${time}Z` },
        { env: home.env },
      );
    await log("first", "s1", "00:00");
    await log("other", "s2", "00:10");
    await log("second", "s1", "00:20");
    await log("late", "s1", "05:00");
    const memory = await home.refreshed();
    const parents = (await memory.events()).map((event) => event.parent_event_id);
    expect(parents).toEqual([undefined, "first", undefined, undefined]);
    for (const thread of ["first", "second"])
      expect(await memory.events({ thread })).toMatchObject([{ event_id: "second" }, { event_id: "first" }]);
  });

  test("following gives the latest, then each new one, and ends with its signal", async () => {
    const home = temporaryHome(working());
    const stop = new AbortController();
    const seen = [];
    for await (const { type } of (await home.open()).events({
      follow: true,
      limit: 2,
      signal: stop.signal,
    })) {
      if (seen.push(type) === 2) await appendEvent({ type: "custom_deploy" }, { env: home.env });
      if (type === "custom_deploy") stop.abort();
    }
    expect(seen).toEqual(["tool_file_edit", "git_commit", "custom_deploy"]);
  });

  test("search counts and filters by the type and the diff shape of an action", async () => {
    const memory = await memoryOf(working());
    const { facets } = await memory.search("rounding");
    expect(facets.types.map(({ name }) => name).sort()).toEqual(["git_commit", "research_search"]);
    expect(facets.shapes).toEqual([{ name: "surgical", count: 1 }]);
    expect((await memory.search("rounding", { shape: "surgical" })).totalHits).toBe(1);
    expect((await memory.search("rounding", { shape: "rework" })).totalHits).toBe(0);
  });
});

describe("tags and states", () => {
  test("filter sessions and search, survive a rebuild, and are no hits themselves", async () => {
    const memory = await memoryOf(claude("s1").turn("okapi one"), claude("s2").turn("okapi two"));
    expect(await memory.tag("s1", ["Keep", "billing"])).toMatchObject({ tags: ["billing", "keep"] });
    await memory.tag("s1", "billing", { remove: true });
    expect(await memory.archive("s2")).toMatchObject({ state: "archived" });
    await memory.indexRebuild();
    expect(await memory.sessions({ tag: "keep" })).toMatchObject([{ sessionId: "s1", tags: ["keep"] }]);
    expect((await memory.search("okapi", { state: "archived" })).results).toMatchObject([
      { sessionId: "s2" },
    ]);
    expect((await memory.search("okapi", { tag: "billing" })).results).toEqual([]);
    expect((await memory.search("keep")).totalHits).toBe(0);
    expect(await memory.archive("s2", { undo: true })).toMatchObject({ state: "completed" });
    expect(await memory.sessions({ state: "archived" })).toEqual([]);
    await expect(memory.tag("s1", "two words")).rejects.toMatchObject({ code: "invalid_argument" });
  });

  test("transitions are timed, with resumed and forked beside them", async () => {
    const session = claude("s1").turn("first").at("2026-03-02T10:00:00Z").turn("second");
    const memory = await memoryOf(session, session.fork("s2").turn("third"));
    await memory.archive("s1");
    const [archived] = await memory.sessions({ state: "archived" });
    expect(archived).toMatchObject({ resumed: true, forked: true });
    expect(
      archived.transitions.map(({ state, timestamp }) => `${state} ${timestamp.slice(5, 19)}`).slice(0, 5),
    ).toEqual([
      "new 03-01T10:00:00",
      "active 03-01T10:00:00",
      "completed 03-01T10:00:01",
      "active 03-02T10:00:00",
      "completed 03-02T10:00:01",
    ]);
    expect(archived.transitions.at(-1).state).toBe("archived");
    expect(await memory.sessions({ state: "completed" })).toMatchObject([
      { sessionId: "s2", resumed: false, forked: false },
    ]);
  });

  test("an archived session that is resumed is archived no longer", async () => {
    const session = claude("s1").turn("first");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    await memory.archive("s1");
    home.save(session.at(Date.now() + 3_600_000).turn("again"));
    await memory.refresh();
    expect(await memory.sessions()).toMatchObject([{ state: "completed" }]);
  });
});
