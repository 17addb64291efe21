import type { SessionRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import { Conversation } from "./conversation.js";

/** A session and its parents. The sub-agents of inherited turns lie with those. */
export function lineOf(view: View, session: SessionRecord): [Conversation, ...Conversation[]] {
  const line: [Conversation, ...Conversation[]] = [new Conversation(view, session)];
  for (let parent = line[0].parent(); parent; parent = parent.parent()) {
    const { id } = parent.session;
    if (line.some((each) => each.session.id === id)) break;
    line.push(parent);
  }
  return line;
}
