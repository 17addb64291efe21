import { type Topics, topicOf, withTopics } from "@backtrail/activity";
import type { Part } from "@backtrail/schema";

interface TurnTopics {
  local: number;
  topics?: Topics;
}

/** A session has shown its subject by then, so of later turns only plans and work are looked at. */
const TELLING_TURNS = { prompts: 12, replies: 3 };

/** Notes what a part of the main thread offers as the session's title, given its searchable text. */
export function noteTopicOf(turn: TurnTopics, part: Part, text: string): void {
  const limit = part.type === "reply" ? TELLING_TURNS.replies : TELLING_TURNS.prompts;
  if (turn.local < limit || part.type === "plan") noteTopics(turn, topicOf(part, text));
}

export function noteTopics(turn: TurnTopics, topics: Topics): void {
  if (Object.values(topics).some(Boolean)) turn.topics = withTopics(turn.topics, topics);
}
