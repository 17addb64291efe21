import { join } from "node:path";
import type { Memory } from "@backtrail/memory";
import { groupBy } from "@backtrail/ranking";
import { parseRef } from "@backtrail/schema";
import { withIndexedHome } from "./home.js";
import { CUT_OFF, sessionOf } from "./score.js";
import { type Half, halfOf, type LabelledQuery, readDocuments, readQueries } from "./sets.js";
import { recordIdOf, writeTranscripts } from "./transcripts.js";

const FIRST_LIMIT = 100;

/**
 * Asks a set's queries of `memory.search`, with one home for each scope.
 *
 * @param source - The folder of the set's corpus.jsonl and queries.jsonl.
 * @param homes - Where the homes are written, or were by an earlier run.
 */
export async function answerSet(
  source: string,
  homes: string,
  half: Half,
): Promise<{ query: LabelledQuery; ranked: string[] }[]> {
  const corpus = groupBy(readDocuments(join(source, "corpus.jsonl")), ({ scope }) => scope);
  const queries = halfOf(readQueries(join(source, "queries.jsonl")), half);
  const answers: { query: LabelledQuery; ranked: string[] }[] = [];
  for (const [scope, asked] of groupBy(queries, (query) => query.scope)) {
    const documents = corpus.get(scope);
    if (!documents) throw new Error(`${source}: queries name the scope "${scope}", which has no documents.`);
    const idsByAnchor = new Map(documents.map(({ id }) => [recordIdOf(id), id]));
    const home = join(homes, `scope-${encodeURIComponent(scope)}`);
    await withIndexedHome(
      home,
      () => writeTranscripts(home, documents),
      async (memory) => {
        for (const query of asked) answers.push({ query, ranked: await rank(memory, query, idsByAnchor) });
      },
    );
  }
  return answers;
}

/** Asks for more hits until they cover enough sessions to score. */
async function rank(
  memory: Memory,
  query: LabelledQuery,
  idsByAnchor: ReadonlyMap<string, string>,
): Promise<string[]> {
  for (let limit = FIRST_LIMIT; ; limit *= 4) {
    const { results } = await memory.search(query.text, { limit, now: query.time });
    const ranked = results
      .flatMap(({ hits }) => hits)
      .sort((a, b) => b.score - a.score)
      .map(({ ref }) => {
        const parsed = parseRef(ref);
        const id = parsed?.type === "session" && idsByAnchor.get(parsed.anchor ?? "");
        if (!id) throw new Error(`Query ${query.id} found ${ref}, which is no document of its scope.`);
        return id;
      });
    if (ranked.length < limit || new Set(ranked.map(sessionOf)).size >= CUT_OFF) return ranked;
  }
}
