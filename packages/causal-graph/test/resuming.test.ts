import fc from "fast-check";
import { expect, test } from "vitest";
import { causeAndEffect, linkObservations } from "../src/index.js";
import { HOUR } from "./support.js";

const words = fc
  .shuffledSubarray(["token", "refresh", "cache", "limit", "retry"], { minLength: 2 })
  .map((all) => all.join(" "));
const files = fc.subarray(["a.ts", "b.ts"]);
const histories = fc
  .array(
    fc.record({
      type: fc.constantFrom("discovery", "decision", "change", "bugfix"),
      time: fc.nat(40).map((hours) => hours * HOUR),
      sessionId: fc.constantFrom("s1", "s2", "s3", "s4"),
      title: words,
      narrative: fc
        .tuple(fc.constantFrom("because", "which caused", "instead of"), words)
        .map((all) => all.join(" ")),
      concepts: fc.subarray(["x", "y"]),
      filesRead: files,
      filesModified: files,
      causes: fc.array(fc.record({ id: fc.nat(9).map(String), evidence: fc.constant("known") }), {
        maxLength: 1,
      }),
    }),
    { maxLength: 60, size: "max" },
  )
  .map((all) => all.map((fields, id) => ({ id: `${id}`, project: "shop", ...fields })));

test("linking that resumes from a past gives what one run gives", () => {
  fc.assert(
    fc.property(histories, fc.nat(40), (history, hour) => {
      const before = [...linkObservations(history.filter(({ time }) => time < hour * HOUR))];
      const past = {
        latest: (list, count) =>
          before
            .filter(({ lists }) => lists.some(({ kind, name }) => kind === list.kind && name === list.name))
            .slice(-count)
            .map(({ observation }) => observation),
        find: (id) => before.find(({ observation }) => observation.id === id)?.observation,
      };
      const after = linkObservations(
        history.filter(({ time }) => time >= hour * HOUR),
        () => past,
      );
      expect([...before, ...after]).toEqual([...linkObservations(history.toReversed())]);
    }),
    { numRuns: 60 },
  );
});

test("no cause postdates its effect, or is its own", () => {
  fc.assert(
    fc.property(histories, (history) => {
      const times = new Map(history.map(({ id, time }) => [`obs:${id}`, time]));
      const pairs = [...linkObservations(history)]
        .flatMap(({ edges }) => edges.map(causeAndEffect))
        .filter(Boolean);
      expect(
        pairs.filter(([cause, effect]) => cause === effect || times.get(cause) > times.get(effect)),
      ).toEqual([]);
    }),
    { numRuns: 60 },
  );
});
