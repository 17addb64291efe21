import { Graphviz } from "@hpcc-js/wasm-graphviz";
import { expect, test } from "vitest";
import {
  arcs,
  buildGraph,
  chain,
  neighbors,
  playbookRuns,
  rankMatches,
  timeline,
  toData,
  toDot,
  toMermaid,
  toText,
} from "../src/index.js";
import { HOUR, observed } from "./support.js";

const ids = (observations) => observations.map(({ id }) => id).join("");
const keys = (found) => found.map(({ node }) => node.key);
const after = (id) => ({ causes: [{ id, evidence: "known" }] });

test("neighbours are ranked before they are cut, and concepts join nothing", () => {
  const files = { filesRead: ["1", "2", "3"], concepts: ["auth"] };
  const graph = buildGraph(
    observed(
      { title: "Token refresh races" },
      { ...files, narrative: "Locked because token refresh ran twice" },
      { concepts: ["auth"], sessionId: "s2" },
    ),
  );
  expect(neighbors(graph, "obs:b", 1)).toMatchObject([
    { node: { key: "obs:a" }, hop: 1, edge: { type: "informed_by", source: "obs:b" } },
  ]);
  expect(keys(neighbors(graph, "obs:b"))).toEqual([
    "obs:a",
    "sess:s1",
    "file:shop:1",
    "file:shop:2",
    "file:shop:3",
    "proj:shop",
  ]);
  expect(neighbors(graph, "obs:nothing")).toEqual([]);
});

test("a chain never turns round", () => {
  const graph = buildGraph(observed({}, after("a"), after("b"), after("a"), after("c")));
  expect(keys(chain(graph, ["obs:c"], "causes"))).toEqual(["obs:a", "obs:b"]);
  expect(keys(chain(graph, ["obs:b"], "effects"))).toEqual(["obs:c", "obs:e"]);
  expect(keys(chain(graph, ["obs:e"], "causes", 1))).toEqual(["obs:c"]);
});

test("a timeline names the nearest session that one continues, and arcs follow those", () => {
  const graph = buildGraph(
    observed(
      ...["s1", "s2", "s3"].map((sessionId, at) => ({ sessionId, time: at * HOUR, filesModified: ["a.ts"] })),
    ),
    { sessions: [{ id: "s1", title: "First" }] },
  );
  expect(timeline(graph).map(({ session, continues }) => [session.label, continues?.target])).toEqual([
    ["First", undefined],
    ["s2", "sess:s1"],
    ["s3", "sess:s2"],
  ]);
  expect(arcs(graph, ["s2", "s3"]).map((arc) => arc.map(({ label }) => label))).toEqual([
    ["First", "s2", "s3"],
  ]);
});

test("a playbook's observations are grouped by stretch of a session", () => {
  const both = { playbookId: "release" };
  const graph = buildGraph(observed(both, both, { ...both, project: "blog", sessionId: "s2" }, both, {}));
  expect(playbookRuns(graph, "release").map(ids)).toEqual(["ab", "c", "d"]);
});

test("the match outweighs age, and a superseded decision comes last whatever its score", () => {
  const decision = (title) => ({ type: "decision", title, concepts: ["storage"] });
  const graph = buildGraph(observed(decision("Use Redis"), decision("Use Postgres"), { time: 9000 * HOUR }));
  const ranked = rankMatches(
    graph,
    new Map([
      ["a", 10],
      ["b", 6],
      ["c", 1],
    ]),
    9000 * HOUR,
  );
  expect(ranked.map(({ observation, supersededBy }) => [observation.id, supersededBy?.id])).toEqual([
    ["b", undefined],
    ["c", undefined],
    ["a", "b"],
  ]);
});

const AWKWARD = [
  '"]; n9 [label="x',
  "ends in \\",
  "\\N &lt; <b>bold</b>",
  "two\nlines \x1b[31m\u202e",
  '"] --> n9["`**x**` %%{init}%% $$x$$ fa:fa-car #quot;',
];
const awkward = toData(
  buildGraph(observed(...AWKWARD.map((title) => ({ title, ref: title, sessionId: title })))),
);

test("Graphviz draws every label as the text that it is", async () => {
  const svg = (await Graphviz.load()).dot(toDot(awkward));
  const named = { quot: '"', lt: "<", gt: ">", amp: "&" };
  const texts = [...svg.matchAll(/class="node">.*?<text[^>]*>(.*?)<\/text>/gs)].map(([, text]) =>
    text.replace(/&(#?)(\w+);/g, (_, isCode, name) => (isCode ? String.fromCodePoint(name) : named[name])),
  );
  expect(texts).toHaveLength(awkward.nodes.length);
  expect(svg.match(/class="edge"/g)).toHaveLength(awkward.edges.length);
  expect(texts).toEqual(expect.arrayContaining([...AWKWARD.toSpliced(3, 1), "two lines [31m"]));
});

test("a Mermaid label holds nothing but plain characters and entities", () => {
  const [, ...lines] = toMermaid(awkward).split("\n");
  expect(lines).toHaveLength(awkward.nodes.length + awkward.edges.length);
  for (const line of lines)
    expect(line).toMatch(/^ {2}n\d+(?:[[(]+"(?:[\w .,/'?=+-]|#\d+;)+"[\])]+| -->\|"\w+ 1"\| n\d+)$/);
  expect(lines[0].replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toContain(AWKWARD[0]);
});

test("text gives each edge two lines, with its direction", () => {
  expect(toText(awkward).split("\n")).toHaveLength(awkward.edges.length * 2);
  const graph = buildGraph(observed({ title: "Rain" }, { title: "Flood", ...after("a") }));
  expect(toText(toData(graph, ["obs:a", "obs:b"]))).toBe("Rain --led_to--> Flood\n  1: known (obs:b)");
});
