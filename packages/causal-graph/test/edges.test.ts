import { describe, expect, test } from "vitest";
import { buildGraph, countGraph, toData } from "../src/index.js";
import { arrows, edgesOf, HOUR, observed } from "./support.js";

const race = { title: "Token refresh races on login" };
const mutex = { narrative: "Added a mutex because token refresh ran twice." };
const changes = { filesModified: ["a.ts"] };
const reads = { filesRead: ["a.ts"] };
const decision = (title, more = {}) => ({ type: "decision", title, ...more });
const guessed = (title, more = {}) => decision(title, { isGuessed: true, ...more });
const storage = { concepts: ["session-storage"] };

const CASES = {
  produced_by: [
    ["joins an observation to its session", [{}], ["a>sess:s1"]],
    ["needs a session", [{ sessionId: undefined }], []],
  ],
  part_of: [
    ["joins a session to its project, once", [{}, {}], ["sess:s1>proj:shop"]],
    ["needs a session", [{ sessionId: undefined }], []],
  ],
  relates_to: [
    ["joins each tag, once", [{ concepts: ["tax", "tax", "vat"] }], ["a>concept:tax", "a>concept:vat"]],
    ["takes no tag from prose", [{ title: "tax" }], []],
  ],
  touches: [
    ["joins a file that was read and changed, once", [{ ...reads, ...changes }], ["a>file:shop:a.ts"]],
    [
      "keeps one path of two projects apart",
      [reads, { ...reads, project: "blog" }],
      ["a>file:shop:a.ts", "b>file:blog:a.ts"],
    ],
    ["ignores a file that is only named", [{ narrative: "See a.ts" }], []],
  ],
  co_occurs: [
    [
      "joins tags of one observation, the smaller first",
      [{ concepts: ["vat", "tax"] }],
      ["concept:tax>concept:vat"],
    ],
    ["leaves tags of two observations apart", [{ concepts: ["vat"] }, { concepts: ["tax"] }], []],
  ],
  led_to: [
    [
      "joins a decision to the step that is known to act on it",
      [decision("Use tabs", { leadsTo: "c" }), {}, {}],
      ["a>c"],
    ],
    [
      "follows a finding to the change of its file",
      [
        { type: "discovery", ...reads },
        { type: "bugfix", ...changes },
      ],
      ["a>b"],
    ],
    [
      "follows a decision to work on its subject",
      [decision("Cache product pages"), { type: "feature", title: "Product cache" }],
      ["a>b"],
    ],
    [
      "takes a known cause, in any session",
      [{}, {}, { sessionId: "s2", causes: [{ id: "a", evidence: "Ticket 7" }] }],
      ["a>c"],
    ],
    [
      "needs more than adjacency",
      [
        { type: "discovery", ...race },
        { type: "bugfix", title: "Footer colour" },
      ],
      [],
    ],
    [
      "does not run from a fix to a finding",
      [
        { type: "bugfix", ...reads },
        { type: "discovery", ...changes },
      ],
      [],
    ],
    [
      "does not skip an observation",
      [{ type: "discovery", ...reads }, {}, { type: "bugfix", ...changes }],
      [],
    ],
    [
      "stays with one agent",
      [
        { type: "discovery", ...reads, agentId: "x" },
        { type: "bugfix", ...changes },
      ],
      [],
    ],
    ["refuses a known cause that is later", [{ causes: [{ id: "b", evidence: "Ticket 7" }] }, {}], []],
  ],
  depends_on: [
    ["joins a read to the latest change alone", [changes, changes, reads], ["c>b"]],
    [
      "ignores a file that every kind of work reads",
      [{ filesModified: ["AGENTS.md"] }, { filesRead: ["AGENTS.md"] }],
      [],
    ],
    [
      "ignores a file once many sessions have read it",
      [changes, ...[2, 3, 4, 5, 6, 7].map((number) => ({ ...reads, sessionId: `s${number}` }))],
      ["b>a", "c>a", "d>a", "e>a", "f>a"],
    ],
    [
      "needs a common subject between guessed observations of two sessions",
      [
        { ...changes, ...race },
        { ...reads, isGuessed: true, sessionId: "s2", title: "Address review feedback on the footer" },
        { ...reads, isGuessed: true, sessionId: "s3", title: "Log each token refresh" },
      ],
      ["c>a"],
    ],
    ["does not look forwards", [reads, changes], []],
    ["stays in its project", [changes, { ...reads, project: "blog" }], []],
    [
      "tells two projects of one name apart",
      [
        { ...changes, projectId: "x" },
        { ...reads, projectId: "y" },
      ],
      [],
    ],
    ["does not guess while the change was under way", [changes, { ...changes, endedAt: HOUR }, reads], []],
    ["needs the change to be strictly earlier", [changes, { ...reads, time: 0 }], []],
  ],
  continues: [
    [
      "joins the next day's session on a changed file, once",
      [
        changes,
        { ...reads, sessionId: "s2", time: 23 * HOUR },
        { ...changes, sessionId: "s2", time: 30 * HOUR },
      ],
      ["sess:s2>sess:s1"],
    ],
    [
      "joins one that changes what the other read",
      [reads, { ...changes, sessionId: "s2" }],
      ["sess:s2>sess:s1"],
    ],
    [
      "needs a common subject where it is guessed",
      [changes, { ...changes, isGuessed: true, sessionId: "s2" }],
      [],
    ],
    ["ends after a day", [changes, { ...reads, sessionId: "s2", time: 25 * HOUR }], []],
    ["needs a change", [reads, { ...reads, sessionId: "s2" }], []],
    ["leaves sessions that overlap", [{ sessionId: "s2" }, changes, { ...reads, sessionId: "s2" }], []],
  ],
  supersedes: [
    [
      "takes what is known to be replaced, and infers no more",
      [
        decision("Use tabs"),
        decision("Use Redis", storage),
        decision("Use spaces", { ...storage, replaces: ["a"] }),
      ],
      ["c>a"],
    ],
    [
      "joins decisions on one concept",
      [decision("Use Redis", storage), decision("Use Postgres", storage)],
      ["b>a"],
    ],
    [
      "replaces only what still stands",
      ["Redis", "Postgres", "SQLite"].map((name) => decision(`Use ${name}`, storage)),
      ["b>a", "c>b"],
    ],
    [
      "falls back on topics and a file",
      [decision("Retry limit is 3", changes), decision("Retry limit is 8", changes)],
      ["b>a"],
    ],
    [
      "takes a guessed decision at its word",
      [guessed("Use webhooks for north"), guessed("Poll north instead of webhooks")],
      ["b>a"],
    ],
    [
      "follows what a decision gives up",
      [
        guessed("We went with moment", { narrative: "Locale and zone agree in the browser." }),
        guessed("Drop moment", { narrative: "Locale and zone still agree." }),
      ],
      ["b>a"],
    ],
    [
      "ignores stock concepts",
      ["Use Redis", "Use tabs"].map((title) => decision(title, { concepts: ["trade-off"] })),
      [],
    ],
    ["needs a file besides topics", [decision("Retry limit is 3"), decision("Retry limit is 8")], []],
    [
      "does not take the work for a change of mind",
      [decision("Use Redis", storage), { type: "change", title: "Add client", ...storage }],
      [],
    ],
    [
      "does not take a restatement for one",
      [
        guessed("Poll north instead of webhooks"),
        guessed("We poll north instead of webhooks", { sessionId: "s2" }),
      ],
      [],
    ],
    [
      "does not take a guessed decision's silence for one",
      [guessed("Retry limit is 3", changes), guessed("Log the retry limit", changes)],
      [],
    ],
    [
      "stays in its project",
      [decision("Use Redis", storage), decision("Use Postgres", { ...storage, project: "blog" })],
      [],
    ],
  ],
  informed_by: [
    ["joins a stated reason", [race, mutex], ["b>a"]],
    ["reaches back any time within a session", [race, { ...mutex, time: 90 * HOUR }], ["b>a"]],
    [
      "reaches back a day into other sessions",
      [race, { ...mutex, sessionId: "s2", time: 23 * HOUR }],
      ["b>a"],
    ],
    [
      "reads on past the dot of a file's name",
      [race, { narrative: "Locked it because auth.ts made token refresh run twice" }],
      ["b>a"],
    ],
    [
      "points from the effect that 'which caused' names",
      [{ narrative: "Removed the lock, which caused token refresh races." }, race],
      ["b>a"],
    ],
    [
      "does not take that effect for a reason",
      [race, { narrative: "Removed the lock, which caused token refresh races." }],
      [],
    ],
    ["takes no reason from the future", [mutex, race], []],
    ["reaches no further into other sessions", [race, { ...mutex, sessionId: "s2", time: 25 * HOUR }], []],
    ["finds no cue within words", [race, { narrative: "Added an auto fixture for token refresh" }], []],
    [
      "counts a repeated word once",
      [race, { narrative: "Changed it because the token follows a token" }],
      [],
    ],
    [
      "stops at the sentence's end",
      [race, { narrative: "Changed it because of lint. Token refresh is next." }],
      [],
    ],
    ["heeds a denial", [race, { narrative: "It failed, but not because token refresh ran twice." }], []],
    [
      "does not repeat a dependency",
      [
        { ...race, ...changes },
        { ...mutex, ...reads },
      ],
      [],
    ],
  ],
};

describe.each(Object.entries(CASES))("%s", (type, cases) => {
  test.each(cases)("%s", (_, fields, want) => {
    expect(arrows(type, observed(...fields))).toEqual(want);
  });

  test("has evidence, a ref and a confidence", () => {
    const [edge] = edgesOf(
      type,
      observed(...cases[0][1]).map((each) => ({ ...each, ref: `note/${each.id}` })),
    );
    expect(edge.evidence).toEqual({
      text: expect.stringMatching(/\w/),
      ref: expect.stringMatching(/^note\/\w$/),
    });
    expect(edge.confidence).toBeGreaterThan(0);
    expect(edge.confidence).toBeLessThanOrEqual(1);
  });
});

test("a stated reason cites its sentence, and weighs its keywords", () => {
  const [edge] = edgesOf(
    "informed_by",
    observed(race, { narrative: `Tests pass. ${mutex.narrative} Done.` }),
  );
  expect(edge).toMatchObject({ weight: 2, evidence: { text: mutex.narrative, ref: "obs:b" } });
});

test("co_occurs counts the observations", () => {
  const both = { concepts: ["tax", "vat"] };
  expect(edgesOf("co_occurs", observed(both, both, both)).map(({ weight }) => weight)).toEqual([3]);
});

test("a thousand observations of one file make a thousand dependencies, less one", () => {
  const all = observed(...Array.from({ length: 1000 }, (_, id) => ({ id: `${id}`, ...reads, ...changes })));
  expect(edgesOf("depends_on", all)).toHaveLength(999);
});

test("there are five types of node, which countGraph counts without building", () => {
  const all = observed({ ...reads, concepts: ["tax", "vat"] }, {});
  expect(toData(buildGraph(all)).nodes.map(({ type, label }) => `${type} ${label}`)).toEqual([
    "observation Observation #a",
    "project shop",
    "session s1",
    "file a.ts",
    "concept tax",
    "concept vat",
    "observation Observation #b",
  ]);
  expect(countGraph(all)).toEqual({
    nodes: { observation: 2, project: 1, session: 1, file: 1, concept: 2 },
    edges: { produced_by: 2, part_of: 1, touches: 1, relates_to: 2, co_occurs: 1 },
  });
});

test.each([
  { name: "a repeated id", fields: [{}, { id: "a" }], message: /two observations have the id a/ },
  { name: "a time that is no number", fields: [{}, { time: "noon" }], message: /index 1 needs/ },
])("refuses $name", ({ fields, message }) => {
  expect(() => buildGraph(observed(...fields))).toThrow(message);
});
