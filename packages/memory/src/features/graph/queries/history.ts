import { nodeKey, playbookRuns, timeline, toData } from "@backtrail/causal-graph";
import { checkFilters } from "../../../core/options/filters.js";
import { keyOf, type Note } from "../note.js";
import {
  type GraphFileOptions,
  type GraphQueryOptions,
  type GraphTimelineOptions,
  graphFileOptions,
  graphTimelineOptions,
} from "../options.js";
import type { GraphFileResult, GraphPlaybookResult, GraphTimelineResult } from "../schemas.js";
import type { Source } from "../source.js";
import { commonFields, described, Excerpt } from "./excerpt.js";
import { sessionOf } from "./search.js";
import { findFiles } from "./targets.js";

export function graphTimeline(
  source: Source,
  given: string,
  options: GraphTimelineOptions,
): GraphTimelineResult {
  const project = given.trim();
  const { projects, since } = checkFilters(source.workspace.settings, {
    project,
    since: options.since,
    now: options.now,
  });
  const maxSessions = options.maxSessions ?? graphTimelineOptions.maxSessions.default;
  const ids = source.store.sessions({ projects, since }, maxSessions + 1);
  const notes = source.store.list({ projects, since, sessionIds: ids.slice(0, maxSessions) });

  const excerpt = new Excerpt(source, notes);
  excerpt.followSessions(notes, 1);
  const graph = excerpt.graph();
  const wanted = new Set(notes.map(({ id }) => id));
  const sessions = timeline(graph, ({ id }) => wanted.has(id)).map(
    ({ session, continues: edge, observations }) => {
      const [continued] = edge ? toData(graph, [edge.target]).nodes : [];
      return {
        ...sessionOf(session),
        status: session.status ?? "",
        continues: edge && continued ? { ...sessionOf(continued), edge } : null,
        observations: described(
          source,
          observations.map((each) => excerpt.note(keyOf(each))),
        ),
      };
    },
  );
  return { ...commonFields(source, options, notes), project, hasEarlier: ids.length > maxSessions, sessions };
}

export function graphFile(source: Source, given: string, options: GraphFileOptions): GraphFileResult {
  const path = given.trim();
  const limit = options.limit ?? graphFileOptions.limit.default;
  const files = findFiles(source, path, options, "everywhere").map((list) => ({
    list,
    notes: source.store.latest(list, limit).reverse(),
  }));
  const notes = files.flatMap((file) => file.notes);
  const keys = [...notes.map(keyOf), ...files.map(({ list }) => nodeKey.file(list.scope, list.name))];
  return {
    ...commonFields(source, options, notes, { excerpt: new Excerpt(source, notes), keys }),
    path,
    projects: files.map(({ list, notes }) => ({
      project: notes[0]?.project ?? "",
      path: list.name,
      total: source.store.size(list),
      observations: described(source, notes),
    })),
  };
}

export function graphPlaybook(
  source: Source,
  given: string,
  options: GraphQueryOptions,
): GraphPlaybookResult {
  const playbookId = given.trim();
  const notes = source.store.list({ playbookId });
  const excerpt = new Excerpt(source, notes);
  const modifiedIn = (some: readonly Note[]) =>
    [...new Set(some.flatMap((note) => note.filesModified ?? []))].sort();
  const runs = playbookRuns(excerpt.graph(), playbookId).map((run) => {
    const own = run.map((each) => excerpt.note(keyOf(each)));
    return {
      sessionId: own[0]?.sessionId ?? "",
      filesModified: modifiedIn(own),
      observations: described(source, own),
    };
  });
  return { ...commonFields(source, options, notes), playbookId, runs, filesModified: modifiedIn(notes) };
}
