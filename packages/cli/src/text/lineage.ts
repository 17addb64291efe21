import type { DiffResult, ImportSessionResult, RestoreResult, TreeResult, Work } from "@backtrail/memory";
import { counted, details, oneLine, treeText } from "@backtrail/memory/internal/text";
import type { Display } from "../args/command.js";
import { commandLine, recalled } from "./recall.js";

const COLOURS: Readonly<Record<string, "warning" | "match" | "accent">> = {
  new: "warning",
  active: "match",
  completed: "accent",
};
const IMPORT_OUTCOMES: Readonly<Record<string, string>> = {
  present: "is already here",
  forgotten: "was forgotten here, and stays out",
  excluded: "is excluded by config.json",
  expired: "is older than the age limit in config.json",
};

export function colouredTree(tree: TreeResult, { style }: Display): string {
  return treeText(tree, (name, { state }) => style[COLOURS[state ?? ""] ?? "dim"](name));
}

export function diffText({ shared, a, b }: DiffResult, display: Display): string {
  const { style } = display;
  const width = Math.min(display.columns - 12, 160);
  const lines = ({ prompts, files, commits, lastTest, lastReply }: Work) =>
    [
      ...prompts.map(({ turn, text }) => [`turn ${turn}`, oneLine(text, width)]),
      ...files.map((file) => ["file", oneLine(file, width)]),
      ...commits.map(({ sha, subject }) => ["commit", oneLine(`${sha} ${subject}`, width)]),
      ...(lastTest ? [["test", oneLine(`${lastTest.outcome}: ${lastTest.command}`, width)]] : []),
      ...(lastReply ? [["ends", oneLine(lastReply.text, width)]] : []),
    ].map(([label = "", value]) => `  ${style.dim(label.padEnd(8))} ${value}`);
  const section = (heading: string, work: Work) => {
    const body = lines(work);
    return ["", style.bold(heading), ...(body.length > 0 ? body : ["  nothing more"])];
  };
  return recalled(display, `${a.shortId} and ${b.shortId}${shared ? "" : " share no history"}`, [
    ...(shared ? section("Shared start", shared) : []),
    ...[a, b].flatMap((branch) =>
      section(details(`Only in ${branch.shortId}`, oneLine(branch.title, 80)), branch),
    ),
  ]);
}

export function importText({ sessionId, sessions }: ImportSessionResult, display: Display): string {
  const lines = sessions.map(
    ({ sessionId: id, outcome, files }) =>
      `${id === sessionId ? "Session" : "Its ancestor"} ${id} ${IMPORT_OUTCOMES[outcome] ?? `was imported (${counted(files, "file")})`}.`,
  );
  const outcome = sessions.find((each) => each.sessionId === sessionId)?.outcome;
  const next =
    outcome === "imported" || outcome === "present"
      ? [`Read it: ${commandLine(display, ["context", sessionId])}`]
      : [];
  return [...lines, ...next].join("\n");
}

export function restoreText({
  files,
  masks,
  droppedThinking,
  droppedInstructions,
  command,
  sourceExists,
}: RestoreResult): string {
  const written = files.filter(({ status }) => status === "written");
  return [
    ...files.map(({ status, path }) => `${status === "written" ? "Wrote" : "Kept "} ${path}`),
    written.length === 0 && sourceExists && "The client has every file already, so nothing was written.",
    written.length > 0 && `${counted(masks, "mask")} in place of secrets.`,
    droppedThinking > 0 &&
      `Dropped ${counted(droppedThinking, "block")} of signed thinking that masking had altered.`,
    droppedInstructions > 0 &&
      `Dropped the system prompts and permissions of ${counted(droppedInstructions, "record")}, as the session was imported.`,
    sourceExists && `Resume it: ${command}`,
  ]
    .filter(Boolean)
    .join("\n");
}
