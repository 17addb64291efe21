import { arrayOf, isObject, objectOf, stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/**
 * The sub-agent's records that a progress record relays, in the shape of the sub-agent's own file. All other
 * progress is a tick of a hook or a tool, whose result follows.
 */
export function relayedRecords(progress: TranscriptRecord): TranscriptRecord[] {
  const { message, normalizedMessages, agentId } = objectOf(progress.data);
  if (!isObject(message)) return [];
  // Some versions send all of the messages so far each time.
  const earlier = arrayOf(normalizedMessages)
    .map(objectOf)
    .filter(({ uuid }) => stringOf(uuid));
  const messages = earlier.some(({ uuid }) => uuid === message.uuid) ? earlier : [...earlier, message];
  return messages
    .filter(({ type }) => type === "user" || type === "assistant")
    .map((each) => ({
      timestamp: progress.timestamp,
      gitBranch: progress.gitBranch,
      ...each,
      isSidechain: true,
      agentId: stringOf(agentId) ?? stringOf(progress.parentToolUseID),
    }));
}
