import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { storedGraph } from "@backtrail/testing/graph";
import { temporaryHome } from "@backtrail/testing/home";
import { expect, test } from "vitest";
import { renderDemo } from "../../../cli/demo/render.mjs";

const sample = JSON.parse(readFileSync(new URL("./sample.json", import.meta.url), "utf8"));
const nameOf = ({ source, type, target }) => `${source} ${type} ${target}`;

test("the labelled edges are a random sample of the demo's inferred ones, and 85% of them are right", async () => {
  const home = temporaryHome();
  await renderDemo(home.path);
  await (await home.refreshed()).graphRebuild();
  // That a turn made its own commit is recorded and not inferred, and would flatter the figure.
  const inferred = storedGraph(home).edges.filter(({ confidence }) => confidence < 1);
  const lot = (name) => createHash("sha256").update(`${sample.seed} ${name}`).digest("hex");
  const drawn = inferred.map(nameOf).sort((a, b) => (lot(a) < lot(b) ? -1 : 1));

  expect(drawn.slice(0, 50), "The rules have changed: label a fresh sample.").toEqual(
    sample.edges.map(nameOf),
  );
  expect(sample.edges.filter(({ isRight }) => isRight).length / 50).toBeGreaterThanOrEqual(0.85);
  // Too few to be drawn, so all of them are labelled.
  const rarer = inferred.filter(({ type }) => type === "informed_by" || type === "supersedes");
  expect(rarer.map(nameOf).sort()).toEqual(sample.rarerEdges.map(nameOf).sort());
}, 60_000);
