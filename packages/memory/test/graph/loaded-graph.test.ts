import { createProjection, GraphStore } from "@backtrail/store/projections";
import { expect, test } from "vitest";
import { LoadedGraph } from "../../src/features/graph/claude-mem/loaded-graph.js";
import { relink } from "../../src/features/graph/stored/link.js";

const TYPES = ["discovery", "decision", "bugfix", "change", "decision"];
const SUBJECTS = ["token refresh", "queue worker", "retry limit"];
const notes = Array.from({ length: 120 }, (_, id) => ({
  id: `${id}`,
  ref: `claude-mem:${id}`,
  type: TYPES[id % 5],
  time: id * id * 7000,
  sequence: id,
  project: id % 24 < 16 ? "Shop" : "blog",
  sessionId: id % 11 ? `s${Math.floor(id / 8)}` : undefined,
  title: `${SUBJECTS[id % 3]} ${id}`,
  narrative: id % 4 ? "" : `Done because ${SUBJECTS[(id + 1) % 3]} stalls.`,
  concepts: [`tag${id % 7}`],
  filesRead: [`src/${id % 6}.ts`],
  filesModified: id % 5 ? [`src/${id % 4}.ts`] : [],
  playbookId: id % 9 ? undefined : "hotfix",
}));

test("a graph that is only loaded gives the answers of a stored one", () => {
  const stored = createProjection(GraphStore, null);
  const writer = stored.writer();
  writer.replace("origin", notes);
  relink(stored, writer);
  stored.commit();
  const byId = (some) => some.toSorted((a, b) => a.sequence - b.sequence);
  const answersOf = (graph) => {
    const lists = ["touched", "changed"].flatMap((kind) => graph.listsEndingIn(kind, ".ts"));
    lists.push(...graph.lists("session", ["s1", "s2", "none"]));
    const filters = [
      {},
      { projects: ["shop"], since: notes[30].time },
      { types: ["bugfix"] },
      { playbookId: "hotfix" },
      { sessionIds: ["s3"] },
    ];
    return {
      lists: lists.map((list) => ({
        ...list,
        size: graph.size(list),
        latest: graph.latest(list, 3, notes[90].time),
      })),
      all: byId([...graph.all()]),
      found: byId(graph.find(["7", "12", "none"])),
      nearest: byId(graph.nearest(lists.slice(0, 3), notes[50].time, 6)),
      filtered: filters.map((filter) => [
        graph.list(filter, 9),
        graph.list(filter, 5, ["queue", "stall"]),
        graph.sessions(filter, 4),
      ]),
      edges: notes.flatMap(({ id, sessionId }) =>
        [`obs:${id}`, `sess:${sessionId}`].map((key) => [
          graph.edgesAt(key, 2),
          graph.edgesTo([key], "supersedes"),
        ]),
      ),
      counts: graph.countEdges(),
    };
  };
  const expected = answersOf(stored);
  stored.close();

  expect(Object.keys(expected.counts)).toHaveLength(5);
  expect(answersOf(new LoadedGraph(notes))).toEqual(expected);
});
