import { expect, test } from "vitest";
import { createVectorIndex } from "../src/vectors/index.js";

function compass() {
  const index = createVectorIndex(2);
  index.add([
    { id: "east", vector: [5, 0], labels: { side: "right" }, timestamp: 1 },
    { id: "north", vector: new Float32Array([0, 1]), timestamp: 2 },
    { id: "west", vector: [-1, 0], labels: { side: "left" } },
  ]);
  return index;
}

test("ranks by cosine, down to opposites", () => {
  expect(compass().search([2, 0])).toEqual([
    { id: "east", score: 1 },
    { id: "north", score: 0 },
    { id: "west", score: -1 },
  ]);
});

test.each([
  [{ where: { side: ["left"] }, limit: 1 }, ["west"]],
  [{ where: { side: [] } }, []],
  [{ whereNot: { side: ["right"] } }, ["north", "west"]],
  [{ since: 2 }, ["north"]],
  [{ before: 2 }, ["east"]],
])("filters by %j", (options, want) => {
  expect(
    compass()
      .search([1, 0], options)
      .map(({ id }) => id),
  ).toEqual(want);
});

test("replaces and removes items that a search has returned", () => {
  const index = compass();
  index.search([1, 0]);
  index.add([{ id: "west", vector: [1, 1] }]);
  index.remove(["east", "unknown"]);
  expect([index.size, index.search([1, 0]).map(({ id }) => id)]).toEqual([2, ["west", "north"]]);
});

test.each([[[1]], [[0, 0]], [[1, Number.NaN]]])("adds nothing when one vector is %j", (vector) => {
  const index = compass();
  expect(() =>
    index.add([
      { id: "good", vector: [1, 1] },
      { id: "bad", vector },
    ]),
  ).toThrow(/"bad"/);
  expect(index.size).toBe(3);
});
