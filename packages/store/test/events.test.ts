import { describe, expect, test } from "vitest";
import { file, HOUR, indexOf, START } from "./indexed.js";

const logged = (event_id, type, hour, fields = {}) => ({
  event_id,
  type,
  timestamp: new Date(START + hour * HOUR).toISOString(),
  summary: `heron ${event_id}`,
  ...fields,
});
const idsOf = (index, query = {}) =>
  index.read(({ events }) => events.logged(query).map(({ eventId }) => eventId));

test.each([
  { query: {}, want: ["odd", "push", "hub", "note"] },
  { query: { types: ["git"] }, want: ["push"] },
  { query: { types: ["git*"] }, want: ["push", "hub"] },
  { query: { types: ["it's"] }, want: ["odd"] },
  { query: { since: START + HOUR, before: START + 3 * HOUR }, want: ["push", "hub"] },
  { query: { projects: ["shop"] }, want: ["note"] },
  { query: { projects: ["blog"] }, want: ["push"] },
])("lists $want for $query", ({ query, want }) => {
  const index = indexOf(
    file("s", ["Go"]),
    logged("note", "custom_note", 0, { session_id: "s" }),
    logged("push", "git_push", 2, { project: "blog" }),
    logged("hub", "github_issue", 1),
    logged("odd", "it's", 3),
  );
  expect(idsOf(index, query)).toEqual(want);
});

test("two events with one id are one, with the longer of each value", () => {
  const index = indexOf(
    logged("e", "custom_note", 0, { summary: "heron in the pond", url: "a" }),
    logged("e", "custom_note", 0, { summary: "egret", url: "longer" }),
  );
  expect(index.read(({ events }) => events.ofTypes(["custom"]))).toMatchObject([
    { summary: "heron in the pond", url: "longer" },
  ]);
  expect([index.places("heron"), index.places("egret")]).toEqual([["e"], []]);
});

test("two commits whose hashes start alike stay two events", () => {
  const commit = (commit_hash, hour) => logged("git-abcdef0", "git_commit", hour, { commit_hash });
  expect(idsOf(indexOf(commit("abcdef011", 0), commit("abcdef022", 1)))).toEqual([
    "git-abcdef022",
    "git-abcdef0",
  ]);
});

test("a tag is listed, and is no hit", () => {
  const index = indexOf(logged("tag", "session_tag", 0), logged("note", "custom_note", 1));
  expect([idsOf(index), index.places("heron")]).toEqual([["note", "tag"], ["note"]]);
});

test("an event's followers name it as their parent, as related or as resolved, and not just in their text", () => {
  const index = indexOf(
    logged("root", "custom_note", 0),
    logged("child", "custom_note", 1, { parent_event_id: "root" }),
    logged("related", "custom_note", 2, { related_ids: ["other", "root"] }),
    logged("fix", "custom_note", 3, { resolves: "root" }),
    logged("mention", "custom_note", 4, { summary: "root" }),
  );
  const followers = index.read(({ events }) => events.followersOf("root"));
  expect(followers.map(({ eventId }) => eventId).sort()).toEqual(["child", "fix", "related"]);
});

test("clearing the events leaves the transcripts", () => {
  const index = indexOf(file("s", ["heron"]), logged("note", "custom_note", 0));
  index.writer.clearEvents();
  index.writer.commit();
  expect([idsOf(index), index.places("heron")]).toEqual([[], ["s/0"]]);
});

describe.each([
  { by: "its id", event_id: "act-00000000002a", summary: "Ran: make heron, cut short" },
  { by: "what it says", event_id: "from-hook", summary: "Ran: make heron" },
])("a logged event that a transcript also holds, known by $by,", ({ event_id, summary }) => {
  const event = { event_id: "act-00000000002a", type: "tool_bash", summary: "Ran: make heron" };
  const transcript = () => file("s", [{ prompt: "Go", toolResult: "made heron", event }]);
  const fromHook = logged(event_id, "tool_bash", 0, { summary, session_id: "s" });

  test("is no second hit, whichever came first", () => {
    expect(indexOf(transcript(), fromHook).places("heron")).toEqual(["s/0"]);
    expect(indexOf(fromHook, transcript()).places("heron")).toEqual(["s/0"]);
  });

  test("is a hit again once the session is removed", () => {
    const index = indexOf(transcript(), fromHook);
    index.remove("s");
    expect(index.places("heron")).toEqual([event_id]);
  });
});
