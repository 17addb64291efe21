import type { Command, Flag } from "../args/command.js";
import { searchText } from "../text/search.js";
import { FILTER_FLAGS, hasFilter, MARK_FLAGS, MODE_FLAG, TYPE_FLAG } from "./filters.js";

const SEARCH_FILTER_FLAGS: Readonly<Record<string, Flag>> = {
  ...FILTER_FLAGS,
  kind: {
    value: "kind",
    type: "list",
    help: "prompt, reply, thinking, toolInput, toolResult, summary, event or wiki",
  },
  type: TYPE_FLAG,
  shape: { value: "shape", type: "list", help: "A commit's diff: bootstrap, construct, surgical or rework" },
  source: { value: "source", type: "list", help: "How a hit was found: keyword, semantic or both" },
  ...MARK_FLAGS,
  intent: { value: "intent", type: "list", help: "What the turn's prompt asked for, such as bug-fixes" },
  branch: { value: "name", help: "Only turns on this git branch" },
  session: { value: "id", help: "Only this session" },
  family: { value: "id", help: "Only this session, its ancestors and its descendants" },
  "exclude-session": { value: "id", type: "list", help: "Not this session" },
};

export const search: Command = {
  name: "search",
  operand: "query",
  summary: 'Search all history: words, "phrases", prefix* and -excluded',
  effect: "reads",
  flags: {
    ...SEARCH_FILTER_FLAGS,
    "include-current": { help: "Also the turns that the calling agent still has in view" },
    fresh: { help: "Not the hits already shown to the calling agent" },
    limit: { value: "n", type: "number", help: "The most hits (default 10)" },
    "session-limit": { value: "n", type: "number", help: "The most sessions" },
    "hits-per-session": { value: "n", type: "number", help: "The most hits from one session" },
    "case-sensitive": { help: "Match case as typed" },
    sort: { value: "order", help: "relevance (default) or recent" },
    outcomes: { help: "Say whether each hit's changes were kept or reverted" },
    explain: { help: "Show each score by part" },
    mode: MODE_FLAG,
    exact: { help: "Scan the whole archive for a substring" },
    regex: { help: "Scan the whole archive for a regular expression" },
    now: { value: "time", help: 'The present, for "last week" and the like' },
  },
  examples: [
    'search "stale lockfile" --project shop-api --since 3mo',
    "search '\"connection refused\" migrat* -staging'",
    "search --regex 'ERR_[A-Z_]+'",
  ],
  async run(memory, query, options) {
    const value = await memory.search(query, options);
    const asked = {
      isScan: "regex" in options || "exact" in options,
      isFiltered: hasFilter(options, SEARCH_FILTER_FLAGS),
      isFresh: "fresh" in options,
    };
    return { value, warnings: value.coverage.notices, text: (display) => searchText(value, display, asked) };
  },
};
