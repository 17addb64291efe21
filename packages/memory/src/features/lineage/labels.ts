import { counted, details, localTime, oneLine } from "../../core/text/format.js";
import type { TreeEdge, TreeNode } from "./schemas.js";

const EVIDENCE: Readonly<Record<string, string>> = {
  recordedId: "recorded id",
  sharedMessages: "shared messages",
  samePlan: "same plan",
  rewrittenFile: "rewritten file",
  recordedSummary: "recorded summary",
  timeOverlap: "by time",
};

/** What a node is called, and then what is known of it. Each is one line. */
export function nodeLabel(node: TreeNode, width: number): [name: string, facts: string] {
  const title = oneLine(node.firstPrompt ?? node.title, width);
  const turns = counted(node.turnCount, "turn");
  const shortId = oneLine(node.shortId, width);
  switch (node.kind) {
    case "missing":
      return [shortId, "not in this history"];
    case "compaction":
      return ["summary", localTime(node.startedAt)];
    case "rewind":
      return [title || "(no prompt)", `${turns} left behind`];
    case "subagent":
      return [title || "(no name)", details(oneLine(node.agentId ?? "", width), turns)];
    default:
      return [`${shortId} ${title}`.trim(), details(node.state, turns, localTime(node.startedAt))];
  }
}

/** Where a branch starts, and how that is known. */
export function edgeLabel({ type, turn, evidence }: TreeEdge): [place: string, evidence: string] {
  const [name, word] =
    type === "subagent" ? ["sub-agent", "in"] : type === "plan" ? ["builds the plan", "of"] : [type, "after"];
  return [turn === null ? name : `${name} ${word} turn ${turn}`, EVIDENCE[evidence] ?? evidence];
}
