import * as schemas from "@backtrail/memory/schemas";
import { GraphStore, openProjection } from "@backtrail/store/projections";
import { expect } from "vitest";

const SCHEMAS = {
  why: schemas.whyResultSchema,
  graphSearch: schemas.graphSearchResultSchema,
  graphNeighbors: schemas.graphNeighborsResultSchema,
  graphTimeline: schemas.graphTimelineResultSchema,
  graphFile: schemas.graphFileResultSchema,
  graphPlaybook: schemas.graphPlaybookResultSchema,
  graphRebuild: schemas.graphRebuildResultSchema,
  importClaudeMem: schemas.importResultSchema,
};

/** A refreshed memory whose graph methods are checked against their schemas. */
export async function graphMemory(home, options = {}) {
  const memory = await home.refreshed(options);
  const checked = Object.entries(SCHEMAS).map(([method, schema]) => [
    method,
    async (...values) => {
      const result = await memory[method](...values);
      expect(schema.safeParse(result).error?.issues).toBeUndefined();
      return result;
    },
  ]);
  return { ...memory, ...Object.fromEntries(checked) };
}

/** All that the graph on disk holds, in an order of its own. */
export function storedGraph(home) {
  const store = openProjection(GraphStore, home.at(".backtrail/index/graph.db"));
  const observations = [...store.all()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const keys = new Set(observations.flatMap(({ id, sessionId }) => [`obs:${id}`, `sess:${sessionId}`]));
  const edges = [...keys].flatMap((key) =>
    store.edgesAt(key, Infinity).filter(({ source }) => source === key),
  );
  store.close();
  return { observations, edges };
}

/** Adds an edit to a Claude Code transcript. */
export function edit(session, path: string, before: string, after: string) {
  const input = { file_path: `${session.cwd}/${path}`, old_string: before, new_string: after };
  return session.tool("Edit", input, "The file has been updated.");
}

export function read(session, path: string) {
  return session.tool("Read", { file_path: `${session.cwd}/${path}` }, "1\tcontent");
}

export function commit(session, sha: string, subject: string) {
  return session.run(`git commit -am "${subject}"`, `[main ${sha.slice(0, 7)}] ${subject}\n 1 file changed`);
}
