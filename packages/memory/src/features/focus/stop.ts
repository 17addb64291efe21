import { lastAnswerIn } from "@backtrail/activity";
import { headline } from "@backtrail/ranking";
import { opensTurn, type Part } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { searchableText } from "../../core/parts/text.js";
import type { View } from "../../core/workspace.js";
import { Conversation } from "../../read/context/conversation.js";
import { isoTime, titleOf } from "../../read/sessions/sessions.js";
import { isTelling, turnRef } from "./items.js";
import type { Focus } from "./schemas.js";

const MESSAGE_CHARACTERS = 500;
/** How far back an answer is looked for. */
const MOST_TURNS = 8;
/** Rules, fences and emphasis, which only take room on one line. */
const DECORATION =
  /^\s*(?:```\w*|[-|:=━─ ]{3,}|#+ )|(?<![\w/*])\*\*(?=[\p{L}\d`])|(?<=[\p{L}\d:.`)])\*\*(?![\w/*])|━+/gmu;
const LINK = /\[([^[\]\n]+)\]\([^\s()]+\)/g;

/** When a session was last worked in before a time. It may have been taken up again since. */
export function lastWorkIn({ snapshot }: View, { id, lastAt }: SessionRecord, before: number): number {
  if ((lastAt ?? 0) < before) return lastAt ?? 0;
  return (
    snapshot.turns.turns(id, null).findLast(({ startedAt }) => (startedAt ?? 0) < before)?.startedAt ?? 0
  );
}

/** A session's last request that says something, and its last answer. */
export function stopOf(view: View, session: SessionRecord, before: number): Focus["stopped"] {
  const conversation = new Conversation(view, session);
  const turns = conversation.turns(null).filter((turn) => !turn.abandoned && (turn.startedAt ?? 0) < before);
  const asked = turns.findLast(({ prompt }) => isTelling(prompt)) ?? turns.at(-1);
  const partsOf = (turn: typeof asked) => (turn ? conversation.parts(turn) : []);

  let [later, answered]: [Part[], typeof asked] = [[], undefined];
  let answer: Part | undefined;
  for (const turn of turns.slice(-MOST_TURNS).reverse()) {
    const own = partsOf(turn);
    later = [...own, ...later];
    answer = later[lastAnswerIn(later)];
    if (own.some((part) => part === answer)) answered = turn;
    // An answer to a background task gives way to one in the turn before it.
    if (answer && own.some(isRequest)) break;
  }
  const request = (turn: typeof asked) => {
    const part = partsOf(turn).find(isRequest);
    return headline((part && searchableText(part)) ?? "", MESSAGE_CHARACTERS);
  };
  const reply = ((answer && searchableText(answer)) ?? "").trim();
  return {
    sessionId: session.sessionId,
    provider: session.provider,
    title: titleOf(session),
    branch: session.gitBranch,
    timestamp: partsOf(turns.at(-1)).at(-1)?.timestamp ?? isoTime(session.lastAt),
    prompt: request(asked),
    reply: headline(reply.replace(LINK, "$1").replace(DECORATION, ""), MESSAGE_CHARACTERS),
    replyTo: answered && answered !== asked ? request(answered) || null : null,
    ref: turnRef(view, session.sessionId, asked?.number ?? 0),
  };
}

function isRequest(part: Part): boolean {
  return part.type === "prompt" || opensTurn(part);
}
