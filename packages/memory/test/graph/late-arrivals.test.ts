import { relink } from "@backtrail/causal-graph/stored";
import { createProjection, GraphStore } from "@backtrail/store/projections";
import { expect, test } from "vitest";
import { periodsAffectedBy } from "../../../causal-graph/src/stored/reach.js";

const SUBJECTS = ["token refresh", "queue worker", "retry limit", "cache warming", "schema drift"];
const MINUTE = 60_000;

/** Short sessions, some of which are resumed much later. A third of the turns only talk. */
function history(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  let time = 0;
  return Array.from({ length: 240 }, (_, turn) => {
    time += below(4) * (seed % 2 ? 40 : 6) * MINUTE;
    const talks = below(3) === 0;
    const session = Math.floor(turn / 8);
    return {
      id: `${turn}`,
      ref: `${turn}`,
      project: "shop",
      sessionId: `s${below(15) ? session : below(session + 1)}`,
      turn,
      sequence: turn,
      time,
      endedAt: time + below(2) * MINUTE,
      type: talks ? "discovery" : ["discovery", "decision", "bugfix", "change"][below(4)],
      title: `${SUBJECTS[below(5)]} ${turn}`,
      narrative: [
        "",
        `Done because ${SUBJECTS[below(5)]} stalls.`,
        "It hung, which caused retry limit errors.",
      ][below(7) % 3],
      filesRead: talks ? [] : [`${below(9)}.ts`],
      filesModified: talks ? [] : [`${below(9)}.ts`],
    };
  });
}

function write(store, notes, inspect = (_) => {}) {
  const writer = store.writer();
  writer.replace("origin", notes);
  inspect(writer);
  relink(store, writer);
  store.commit();
  return store;
}

test.each([1, 2])(
  "old turns that arrive late give the graph of one build (history %i)",
  (seed) => {
    const notes = history(seed);
    const late = notes
      .filter(({ filesRead }) => filesRead.length === 0)
      .filter((_, at) => at % 2 === 0)
      .slice(0, 24);
    const edgesOf = (store) =>
      notes.flatMap(({ id, sessionId }) =>
        [`obs:${id}`, `sess:${sessionId}`].map((key) => store.edgesAt(key, 99)),
      );
    const arrived = () => notes.filter((note) => !late.includes(note));
    const store = write(createProjection(GraphStore, null), arrived());
    let bounded = 0;
    while (late.length > 0) {
      late.splice(0, late.length % 5 ? 1 : 3);
      write(store, arrived(), (writer) => {
        const periods = periodsAffectedBy(writer.outdated.get("shop"), "shop", store, writer);
        if (periods.at(-1)[1] < notes.at(-1).time) bounded++;
      });
      // After each step, since a later one could mend what this one missed.
      const whole = write(createProjection(GraphStore, null), arrived());
      expect(JSON.stringify(edgesOf(store))).toBe(JSON.stringify(edgesOf(whole)));
      whole.close();
    }
    expect(bounded).toBeGreaterThan(0);
  },
  60_000,
);
