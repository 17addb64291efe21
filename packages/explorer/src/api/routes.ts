import { flag, list, number, oneOf, required, route, text } from "./route.js";

const FILTERS = { project: list, provider: list, since: text, before: text };

/** `GET /api/<name>`. Each is the method of that name, and returns its value. */
export const READS = {
  search: route(
    {
      q: required,
      ...FILTERS,
      kind: list,
      type: list,
      intent: list,
      shape: list,
      source: list,
      tag: list,
      branch: text,
      session: text,
      limit: number,
      sessionLimit: number,
      hitsPerSession: number,
      sort: oneOf("relevance", "recent"),
      mode: oneOf("keyword", "semantic", "hybrid"),
      caseSensitive: flag,
      exact: flag,
      regex: flag,
      explain: flag,
    },
    // The agent that started the Explorer is not the one who reads it.
    (memory, { q, ...options }, signal) => memory.search(q, { ...options, includeCurrent: true, signal }),
  ),
  suggest: route({ q: required }, (memory, { q }) => memory.suggest(q)),
  sessions: route({ ...FILTERS, tag: list, limit: number }, (memory, options) => memory.sessions(options)),
  events: route({ ...FILTERS, type: list, session: text, thread: text, limit: number }, (memory, options) =>
    memory.events(options),
  ),
  stats: route(FILTERS, (memory, options) => memory.stats(options)),
  outline: route({ ref: required }, (memory, { ref }) => memory.outline(ref)),
  context: route({ ref: required, turn: number, agent: text, full: flag }, (memory, { ref, ...options }) =>
    memory.context(ref, options),
  ),
  images: route({ ref: required }, (memory, { ref }) => memory.images(ref)),
  tree: route({ ref: required }, (memory, { ref }) => memory.tree(ref)),
  resume: route({ ref: required }, (memory, { ref }) => memory.resume(ref)),
  export: route(
    { ref: required, format: oneOf("md", "html", "json", "jsonl"), noThinking: flag, noTools: flag },
    (memory, { ref, ...options }) => memory.export(ref, options),
  ),
  cooccurrence: route({}, (memory, _, signal) => memory.cooccurrence({ signal })),
  "graph/search": route({ q: text, project: list, limit: number }, (memory, { q, ...options }, signal) =>
    memory.graphSearch(q, { ...options, signal }),
  ),
  "graph/neighbors": route(
    { of: required, project: list, maxResults: number },
    (memory, { of, ...options }, signal) =>
      memory.graphNeighbors(of, { ...options, indexOnly: true, signal }),
  ),
  "wiki/pages": route({}, (memory) => memory.wikiPages()),
  "wiki/show": route({ page: required }, (memory, { page }) => memory.wikiShow(page)),
};

/** `POST /api/<name>`. */
export const WRITES = {
  tag: route({ ref: required, tag: required, remove: flag }, (memory, { ref, tag, remove }) =>
    memory.tag(ref, tag, { remove }),
  ),
};

export const ROUTES = { ...READS, ...WRITES };
export type RouteName = keyof typeof ROUTES;

/** These write, or may first digest all of history, so they take turns with indexing on its thread. */
export const IN_BACKGROUND: readonly string[] = [
  "cooccurrence",
  "graph/search",
  "graph/neighbors",
  "tag",
] satisfies RouteName[];
