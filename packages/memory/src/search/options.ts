import { INTENTS } from "@backtrail/ranking";
import { count, libraryOnly, list, type OptionsOf, text, toggle } from "@backtrail/schema/options";
import { DIFF_SHAPES, KINDS } from "@backtrail/store";
import { inclusion, rewordings, typeFilter } from "../core/options/filters.js";
import type { TaskOptions } from "../core/options/task.js";
import { sessionFilters } from "../read/sessions/options.js";

export const searchFilters = {
  ...sessionFilters,
  kind: list("kind", "Only hits of this kind", [...KINDS, "record"]),
  type: typeFilter,
  shape: list("shape", "Only commits whose diff has this shape", DIFF_SHAPES),
  source: list("source", "Only hits that were found this way", ["keyword", "semantic", "both"]),
  intent: list("intent", "What the turn's prompt asked for, such as bug-fixes", INTENTS),
  subagents: inclusion("What sub-agents said and did"),
  branch: text("name", "Only turns on this git branch"),
  session: text("id", "Only this session, with its sub-agents and what it inherited"),
  family: text("id", "Only this session, its ancestors and its descendants"),
  excludeSession: list("id", "Not this session"),
};

export const searchOptions = {
  also: rewordings,
  ...searchFilters,
  includeCurrent: toggle("Also the turns that the calling agent still has in view"),
  fresh: toggle("Not the hits shown to the calling agent since its last compaction"),
  limit: count("The most hits", 10),
  offset: { ...count("Pass over this many hits. Repeats then follow the last of the others"), least: 0 },
  sessionLimit: count("The most sessions"),
  hitsPerSession: count("The most hits from one session"),
  caseSensitive: toggle("Match case as typed"),
  sort: { ...text("order", "The order of hits", ["relevance", "recent"]), default: "relevance" as const },
  outcomes: toggle("Say whether each hit's changes have held, by reading git"),
  explain: toggle("Show each score by part"),
  mode: text("mode", "How to match (hybrid by default, once an embedder is set)", [
    "keyword",
    "semantic",
    "hybrid",
  ]),
  exact: toggle("Scan the whole archive for the query as a substring"),
  regex: toggle("Scan the whole archive for the query as a JavaScript regular expression"),
  unfinished: libraryOnly(toggle("A last word that occurs nowhere is the start of one, if any starts so")),
  histogram: libraryOnly(toggle("Count all hits over time, in `facets.histogram`")),
  /** @internal */
  exhaustive: libraryOnly(toggle("Measure proximity for every match, and not only for the best 500")),
};
/** Options of `Memory.search`. */
export interface SearchOptions extends TaskOptions, OptionsOf<typeof searchOptions> {}
