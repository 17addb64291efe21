import type { StoredObservation } from "@backtrail/schema";
import { linkObservations } from "../link/link.js";
import type { Past } from "../link/lookback.js";
import { scopeOf } from "../model.js";
import { type Period, periodsAffectedBy } from "./reach.js";
import type { GraphReader, GraphWriter } from "./store.js";

/** How many observations are in memory at once. */
const WINDOW = 5000;
const MOST_MENTIONS = 10;
const QUERIED_LISTS = ["session", "touched", "changed"];

/** Links again all that each project's changes can affect. What came before is looked up, never loaded. */
export function relink(store: GraphReader, writer: GraphWriter): void {
  for (const [scope, changes] of writer.outdated) {
    for (const period of periodsAffectedBy(changes, scope, store, writer)) link(store, writer, scope, period);
  }
}

/** Fills an empty graph that will never change. That is quicker, since only the lists that queries read are kept. */
export function linkOnce(writer: GraphWriter, observations: readonly StoredObservation[]): void {
  for (const { observation, edges, lists } of linkObservations(observations)) {
    const scope = scopeOf(observation);
    const rows = lists.flatMap(({ kind, name }) =>
      QUERIED_LISTS.includes(kind) ? writer.list({ kind, name, scope }) : [],
    );
    writer.link(writer.insert("", observation as StoredObservation), observation.time, edges, rows);
  }
}

function link(store: GraphReader, writer: GraphWriter, scope: string, [start, end]: Period): void {
  writer.unlink(scope, start, end);
  const rowOf = (kind: string, name: string) => writer.list({ kind, name, scope });
  for (let from = start; ; ) {
    const window = writer.next(scope, from, end, WINDOW);
    const last = window.at(-1);
    if (!last) break;
    const rows = new Map(window.map(({ row, observation }) => [observation.id, row]));
    const past = pastOf(store, scope, from);
    const notes = window.map(({ observation }) => observation);
    for (const { observation, edges, lists } of linkObservations(notes, () => past)) {
      const { id, time, prompt = "", narrative = "" } = observation;
      writer.link(rows.get(id) ?? 0, time, edges, [
        ...lists.map(({ kind, name }) => rowOf(kind, name)),
        ...fileNamesIn(`${prompt}\n${narrative}`).map((name) => rowOf("mentioned", name)),
      ]);
    }
    from = last.observation.time + 1;
  }
}

function pastOf(store: GraphReader, scope: string, before: number): Past {
  return {
    latest: (list, count) => store.latest({ ...list, scope }, count, before).reverse(),
    find: (id) => store.find([id]).find((note) => scopeOf(note) === scope && note.time < before),
  };
}

/** The words of a text that look like a file's name, without their folders. */
function fileNamesIn(text: string): string[] {
  return [...new Set(text.match(/(?<![\w.-])\w[\w.-]{1,80}\.[a-z][a-z\d]{0,5}\b(?![(.]\w|\()/g))].slice(
    0,
    MOST_MENTIONS,
  );
}
