import { type Flag, optionName } from "../args/command.js";

export const FILTER_FLAGS: Readonly<Record<string, Flag>> = {
  project: { value: "name", type: "list", help: "Only this project, or those of this alias" },
  cwd: { value: "dir", help: "Only sessions started in this folder or below it" },
  provider: { value: "name", type: "list", help: "claude, codex, copilot, gemini or opencode" },
  since: { value: "time", help: "From 2026-03-01, 2h, 7d, 3mo, yesterday, last week, ..." },
  "max-age": { value: "time", help: "Another name for --since" },
  before: { value: "time", help: "Up to this time" },
};

export function hasFilter(options: object, filters = FILTER_FLAGS): boolean {
  return Object.keys(filters).some((flag) => optionName(flag) in options);
}

export const MODE_FLAG: Flag = {
  value: "mode",
  help: "keyword, semantic or hybrid (the default once an embedder is set)",
};

export const TYPE_FLAG: Flag = {
  value: "type",
  type: "list",
  help: "An event type such as git_commit, or a family such as research",
};

export const MARK_FLAGS: Readonly<Record<string, Flag>> = {
  tag: { value: "name", type: "list", help: "Only sessions with this tag" },
  state: { value: "state", type: "list", help: "new, active, completed or archived" },
};
