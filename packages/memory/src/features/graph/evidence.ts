import { parseRef } from "@backtrail/schema";
import { Conversation } from "../../read/context/conversation.js";
import type { GraphEdge } from "./schemas.js";
import type { OpenedGraph } from "./source.js";

/** A quoted sentence has lost its Markdown, and may have gained a capital. */
const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();

/** The graph cites whole turns. This narrows an edge's evidence to the call or the message that shows it. */
export function withExactEvidence({ workspace, activity }: OpenedGraph, edge: GraphEdge): GraphEdge {
  const { text } = edge.evidence;
  const cited = parseRef(edge.evidence.ref);
  if (!activity || cited?.type !== "session" || cited.location?.turn == null || cited.location.field)
    return edge;
  const { sessionId } = cited;
  const { agentId, turn } = cited.location;

  function quotedPart(): string | undefined {
    return workspace.read((view) => {
      const session = view.snapshot.sessions.byId(sessionId);
      const conversation = session && new Conversation(view, session);
      const [record] = conversation?.turns(agentId, turn) ?? [];
      if (!conversation || !record) return undefined;
      const reply = conversation
        .parts(record)
        .findLast((part) => part.type === "reply" && lettersOf(part.text).includes(lettersOf(text)));
      return reply && conversation.refOf(record, reply);
    });
  }
  function callOnFile(): string | undefined {
    const { reads = [], changes = [] } = activity?.turn(sessionId, agentId, turn) ?? {};
    const named = ` ${text} `.replaceAll(", ", " ");
    return [...(edge.type === "depends_on" ? [] : changes), ...reads].find(({ path }) =>
      named.includes(` ${path} `),
    )?.ref;
  }
  const ref = edge.type === "informed_by" ? quotedPart() : callOnFile();
  return ref ? { ...edge, evidence: { ...edge.evidence, ref } } : edge;
}
