import { type Edge, linkObservations } from "@backtrail/causal-graph";
import type { ListKey, ObservationFilter } from "@backtrail/store/projections";
import { type Note, type NoteReader, scopeOf } from "../note.js";

/** The other kinds are the linker's own. */
const ASKED_KINDS = ["session", "touched", "changed"];

const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const newestFirst = (a: Note, b: Note) =>
  b.time - a.time || (b.sequence ?? 0) - (a.sequence ?? 0) || byText(b.id, a.id);

interface DatedEdge {
  edge: Edge;
  /** Of the observation whose linking made it. */
  time: number;
}

/** A graph that is linked once and never changed. It answers as a stored one does, and is several times quicker to make. */
export class LoadedGraph implements NoteReader {
  /** The newest first. */
  readonly #notes: Note[];
  readonly #edges: DatedEdge[] = [];
  /** By kind, name and project. The oldest observation comes first. */
  readonly #lists = new Map(ASKED_KINDS.map((kind) => [kind, new Map<string, Map<string, Note[]>>()]));

  constructor(notes: readonly Note[]) {
    this.#notes = notes.toSorted(newestFirst);
    for (const { observation, edges, lists } of linkObservations(notes)) {
      const note = observation as Note;
      for (const edge of edges) this.#edges.push({ edge, time: note.time });
      for (const { kind, name } of lists) {
        const names = this.#lists.get(kind);
        if (!names) continue;
        if (!names.has(name)) names.set(name, new Map());
        append(names.get(name) as Map<string, Note[]>, scopeOf(note), note);
      }
    }
  }

  readonly #byId = once(() => new Map(this.#notes.map((note) => [note.id, note])));

  readonly #edgesByEnd = once(() => {
    const ends = { source: new Map<string, DatedEdge[]>(), target: new Map<string, DatedEdge[]>() };
    for (const each of this.#edges) {
      append(ends.source, each.edge.source, each);
      append(ends.target, each.edge.target, each);
    }
    return ends;
  });

  find(ids: readonly string[]): Note[] {
    return [...new Set(ids)].sort().flatMap((id) => this.#byId().get(id) ?? []);
  }

  at(place: string): Note[] {
    return this.#notes.filter((note) => note.place === place).reverse();
  }

  commits(sha: string): Note[] {
    return this.#notes.filter((note) => note.sha?.slice(0, 7) === sha.slice(0, 7));
  }

  list(filter: ObservationFilter, limit = Infinity, words: readonly string[] = []): Note[] {
    const notes = this.#notes.filter(testOf(filter));
    if (words.length === 0 || notes.length <= limit) return notes.slice(0, limit);
    return notes
      .map((note) => {
        const { title, narrative, concepts, filesRead, filesModified } = note;
        const text = [title, narrative, concepts, filesRead, filesModified].join("\n").toLowerCase();
        return { note, held: words.filter((word) => text.includes(word)).length };
      })
      .sort((a, b) => b.held - a.held)
      .slice(0, limit)
      .map(({ note }) => note)
      .sort(newestFirst);
  }

  sessions(filter: ObservationFilter, limit: number): string[] {
    const lastTimes = new Map<string, number>();
    for (const { sessionId, time } of this.list(filter))
      if (sessionId !== undefined && !lastTimes.has(sessionId)) lastTimes.set(sessionId, time);
    return [...lastTimes]
      .sort(([a, x], [b, y]) => y - x || byText(a, b))
      .slice(0, limit)
      .map(([id]) => id);
  }

  *all(): Generator<Note> {
    yield* this.#notes.toReversed();
  }

  latest(list: ListKey, count: number, before = Infinity): Note[] {
    const earlier = this.#on(list).filter(({ time }) => time < before);
    return earlier.reverse().slice(0, count);
  }

  nearest(lists: readonly ListKey[], time: number, count: number): Note[] {
    const notes = lists
      .flatMap((list) => [
        ...this.latest(list, count, time + 1),
        ...this.#on(list)
          .filter((note) => note.time > time)
          .slice(0, count),
      ])
      .sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time));
    return [...new Set(notes)].slice(0, count);
  }

  size(list: ListKey): number {
    return this.#on(list).length;
  }

  lists(kind: string, names: readonly string[]): ListKey[] {
    return [...new Set(names)]
      .flatMap((name) =>
        Array.from(this.#lists.get(kind)?.get(name)?.keys() ?? [], (scope) => ({ kind, name, scope })),
      )
      .sort((a, b) => byText(a.scope, b.scope) || byText(a.name, b.name));
  }

  listsEndingIn(kind: string, ending: string): ListKey[] {
    const names = [...(this.#lists.get(kind)?.keys() ?? [])].filter((name) => name.endsWith(ending));
    return this.lists(kind, names);
  }

  edgesAt(key: string, limit: number): Edge[] {
    return Object.values(this.#edgesByEnd()).flatMap((byKey) =>
      (byKey.get(key) ?? [])
        .toSorted(bestFirst)
        .slice(0, limit)
        .map(({ edge }) => edge),
    );
  }

  edgesTo(keys: readonly string[], type: string): Edge[] {
    return [...new Set(keys)]
      .flatMap((key) => this.#edgesByEnd().target.get(key) ?? [])
      .flatMap(({ edge }) => (edge.type === type ? edge : []));
  }

  countEdges(): Record<string, number> {
    const counts = new Map<string, number>();
    for (const { edge } of this.#edges) counts.set(edge.type, (counts.get(edge.type) ?? 0) + 1);
    return Object.fromEntries([...counts].sort(([a], [b]) => byText(a, b)));
  }

  #on({ kind, name, scope }: ListKey): readonly Note[] {
    return this.#lists.get(kind)?.get(name)?.get(scope) ?? [];
  }
}

function testOf({ projects, types, since, playbookId, sessionIds }: ObservationFilter) {
  const names = projects?.map((name) => name.toLowerCase());
  return (note: Note) =>
    (!names || names.includes(note.project.toLowerCase()) || projects?.includes(scopeOf(note))) &&
    (!types || types.includes(note.type)) &&
    (since === undefined || note.time >= since) &&
    (playbookId === undefined || note.playbookId === playbookId) &&
    (!sessionIds || (note.sessionId !== undefined && sessionIds.includes(note.sessionId)));
}

/** Reads come last, since they can be many. */
function bestFirst({ edge: a, time: aTime }: DatedEdge, { edge: b, time: bTime }: DatedEdge): number {
  return (
    Number(a.type === "depends_on") - Number(b.type === "depends_on") ||
    b.confidence - a.confidence ||
    aTime - bTime ||
    byText(a.type, b.type) ||
    byText(a.source, b.source) ||
    byText(a.target, b.target)
  );
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
