import type { ContentBlock } from "@backtrail/memory";
import { changesOf, pathIn } from "./edits";

export type Call = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

/** The inputs that best say what a call was for. */
const TELLING = ["command", "cmd", "url", "query", "pattern", "description", "skill", "prompt"];

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const asLine = (value: unknown) => (Array.isArray(value) ? value.map(asText).join(" ") : asText(value));
const tailOf = (path: string) => path.split(/[\\/]/).slice(-3).join("/");

/** The file that a call is about, if it is about one. */
function pathOf({ input, meaning }: Call): string | undefined {
  if (!meaning) return pathIn(input);
  const paths =
    meaning.type === "read"
      ? meaning.paths
      : meaning.type === "edit"
        ? meaning.edits.map(({ path }) => path)
        : [];
  return new Set(paths).size === 1 ? paths[0] : undefined;
}

/** A call's input as it is shown: as diffs, or else as a command and the other fields. */
export function inputOf(call: Call) {
  const { input, meaning } = call;
  const changes = changesOf(call);
  const path = pathOf(call);
  const key = TELLING.find((name) => input[name]);
  const isCommand = changes.length === 0 && !path && (key === "command" || key === "cmd");
  const meant = meaning?.type === "shell" ? meaning.command : undefined;
  const fields = Object.entries(changes.length > 0 ? {} : input)
    .filter(([name, value]) => (!isCommand || name !== key) && value !== meant)
    .map(([name, value]) => [name, asText(value)] as const);
  const changed = [...new Set(changes.map((change) => change.path))].map(tailOf).join(", ");
  const told = meant || (path && key !== "pattern" ? tailOf(path) : key && asLine(input[key]));
  return {
    changes,
    path,
    command: isCommand || meant ? told : undefined,
    fields,
    isWeb: key === "url" || key === "query" || meaning?.type === "fetch" || meaning?.type === "search",
    /** What tells it from the other calls of its tool. */
    note: changed || told || fields.map(([, text]) => text.slice(0, 200)).join(" "),
  };
}
