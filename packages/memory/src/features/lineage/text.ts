import { counted, details, oneLine } from "../../core/text/format.js";
import { type Display, PLAIN, quoted, recalled } from "../../core/text/passage.js";
import { edgeLabel, nodeLabel } from "./labels.js";
import type { DiffResult, TreeResult, Work } from "./schemas.js";

const COLOURS: Readonly<Record<string, "warning" | "match" | "accent">> = {
  new: "warning",
  active: "match",
  completed: "accent",
};

/** A tree as indented lines, between the recall markers. */
export function treeText({ sessionId, provider, nodes, edges }: TreeResult, style = PLAIN): string {
  const edgeTo = new Map(edges.map((edge) => [edge.to, edge]));
  const lastBelow = new Map(edges.map((edge) => [edge.from, edge.to]));
  const margins = new Map<string, string>();
  const lines = nodes.map((node) => {
    const [name, facts] = nodeLabel(node, 60);
    const label =
      details(style[COLOURS[node.state ?? ""] ?? "dim"](name), facts) +
      (node.id === sessionId ? "  <- this one" : "");
    const edge = edgeTo.get(node.id);
    if (!edge) return label;
    const margin = margins.get(edge.from) ?? "";
    const isLast = lastBelow.get(edge.from) === node.id;
    margins.set(node.id, margin + (isLast ? "   " : "│  "));
    const [place, evidence] = edgeLabel(edge);
    return `${margin}${isLast ? "└─" : "├─"} ${place} (${evidence}): ${label}`;
  });
  const sessions = counted(nodes.filter((node) => node.kind === "session").length, `${provider} session`);
  return quoted(lines, sessions);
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
  const heading = `${a.shortId} and ${b.shortId}${shared ? "" : " share no history"}`;
  return recalled(display, {
    heading,
    body: [
      ...(shared ? section("Shared start", shared) : []),
      ...[a, b].flatMap((branch) =>
        section(details(`Only in ${branch.shortId}`, oneLine(branch.title, 80)), branch),
      ),
    ],
  });
}
