import type { Standup } from "@backtrail/memory";
import { type Route, route } from "./route.js";
import { SLOW_READS } from "./slow.js";

const FILTERS = [
  "project",
  "excludeProject",
  "cwd",
  "provider",
  "model",
  "machine",
  "file",
  "automated",
  "since",
  "before",
] as const;
const NARROWING = [
  "kind",
  "type",
  "intent",
  "shape",
  "source",
  "tag",
  "state",
  "branch",
  "session",
  "family",
  "excludeSession",
  "subagents",
] as const;
const LIMITS = ["limit", "offset", "sessionLimit", "hitsPerSession"] as const;
const MATCHING = [
  "also",
  "sort",
  "mode",
  "caseSensitive",
  "exact",
  "regex",
  "explain",
  "histogram",
  "unfinished",
] as const;

/** `GET /api/<name>`. Each returns the value of its operation. */
export const READS = {
  // The reader is a person, so the turns of the agent that started the Explorer are searched too.
  search: route("search", ["q"], [...FILTERS, ...NARROWING, ...LIMITS, ...MATCHING], {
    includeCurrent: true,
  }),
  suggest: route("suggest", ["q"]),
  sessions: route("sessions", [], [...FILTERS, "tag", "state", "limit"]),
  events: route("events", [], [...FILTERS, "type", "session", "thread", "limit"]),
  stats: route("stats", [], FILTERS),
  outline: route("outline", ["ref"]),
  context: route("context", ["ref"], ["turn", "agent", "full"]),
  locate: route("locate", ["ref", "q"]),
  images: route("images", ["ref"]),
  tree: route("tree", ["ref"]),
  resume: route("resume", ["ref"]),
  export: route("export", ["ref"], ["format", "noThinking", "noTools"]),
  focus: route("focus", ["project"]),
  standup: route("focus", ["project"], [], { all: true }) as Route<{ project: string }, unknown> as Route<
    { project: string },
    Standup
  >,
  decisions: route("events", [], ["project", "limit"], { type: ["decision"] }),
  fix: route("fix", [], ["project", "limit"]),
  maneuvers: route("maneuvers", ["project"]),
  why: route("why", ["of"], ["project", "limit"], { indexOnly: true }),
  cooccurrence: route("cooccurrence"),
  "graph/search": route("graphSearch", ["q?"], ["project", "limit"]),
  "graph/neighbors": route("graphNeighbors", ["of"], ["project", "maxResults"], { indexOnly: true }),
  "wiki/pages": route("wikiPages"),
  "wiki/show": route("wikiShow", ["page"]),
};

/** `POST /api/<name>`. */
export const WRITES = {
  tag: route("tag", ["ref", "tag"], ["remove"]),
  strike: route("log", [], ["strike"]),
  "wiki/build": route("wikiBuild"),
};

export const ROUTES = { ...READS, ...WRITES };
export type RouteName = keyof typeof ROUTES;

/** These write, or may first digest all of history, so they take turns with indexing on its thread. */
export const IN_BACKGROUND: readonly string[] = [
  ...(SLOW_READS satisfies readonly RouteName[]),
  ...Object.keys(WRITES),
];
