import type { ContentBlock, TurnDetail } from "@backtrail/memory";
import type { Location } from "@backtrail/schema";
import { type Call, inputOf } from "./calls";
import { refTo } from "./reading";

/** A piece of a turn that has an address of its own. */
export interface Place {
  ref: string;
  /** What it shows, piece by piece. */
  texts: { text: string; isMarkdown?: boolean }[];
  /** It may show only its start unless the turn is loaded in full. */
  mayBeCut?: boolean;
}

const plain = (text: string) => ({ text });
const prose = (text: string) => ({ text, isMarkdown: true });

export function refIn(
  { sessionId, agentId, turnIndex }: TurnDetail,
  field: Location["field"],
  call?: Call,
): string {
  // A location cannot name a call that has no id.
  const place = call && !call.id ? {} : { field, callId: call?.id ?? null };
  return refTo(sessionId, { agentId, turn: turnIndex, ...place });
}

export function hookLines({ events }: Extract<ContentBlock, { kind: "hook_event" }>): string {
  return events
    .map(({ eventName, command, output, stderr }) =>
      [eventName, command, output, stderr].filter(Boolean).join("\n  "),
    )
    .join("\n");
}

/** A turn's places in the order of the page. Find counts in these, so they must hold the very texts that it renders. */
export function placesOf(turn: TurnDetail): Place[] {
  const { compactionSummary: summary, userMessage: prompt } = turn;
  return [
    ...(summary === null ? [] : [{ ref: refIn(turn, "compactionSummary"), texts: [prose(summary)] }]),
    ...(prompt === null ? [] : [{ ref: refIn(turn, "userMessage"), texts: [plain(prompt)] }]),
    ...turn.contentBlocks.flatMap((block) => placesOfBlock(turn, block)),
  ];
}

function placesOfBlock(turn: TurnDetail, block: ContentBlock): Place[] {
  const ref = block.ref ?? "";
  const resultOf = (call: Call) => ({
    ref: refIn(turn, "toolResult", call),
    texts: [plain(call.result ?? "")],
    mayBeCut: call.resultTruncated,
  });
  switch (block.kind) {
    case "text":
    case "thinking":
      return [{ ref, texts: [prose(block.text)] }];
    case "tool_calls":
      return block.toolCalls.flatMap((call) => {
        const { changes, command, fields } = inputOf(call);
        const diffs = changes.flatMap(({ path, lines }) => [
          path,
          lines.map((line) => line.slice(1)).join("\n"),
        ]);
        const texts = [...diffs, command ?? "", ...fields.map(([, text]) => text)].map(plain);
        return [{ ref: refIn(turn, "toolInput", call), texts }, resultOf(call)];
      });
    case "plan_mode":
      return [{ ref, texts: [prose(block.plan)] }, ...block.toolCalls.map(resultOf)];
    case "answer":
      return [{ ref, texts: [prose(block.question), plain(block.content)] }];
    case "agent_message":
      return [{ ref, texts: [prose(block.body)] }];
    case "hook_event":
      return [{ ref, texts: [plain(hookLines(block))], mayBeCut: true }];
    default: {
      const mayBeCut = block.kind === "attachment" || block.kind === "local_command";
      return [{ ref, texts: "content" in block ? [plain(block.content)] : [], mayBeCut }];
    }
  }
}

/**
 * The places that a ref names. With its anchor that is one. Without, it is the one that needs none, such as the
 * turn's prompt, or else all of that kind.
 */
export function placesNamed(places: readonly Place[], ref: string): Place[] {
  const [location] = ref.split("#");
  const fitting = [
    (place: Place) => place.ref === ref,
    (place: Place) => place.ref === location,
    (place: Place) => place.ref.startsWith(`${location}#`) && !/\/turn\/\d+$/.test(location ?? ""),
  ].find((fits) => places.some(fits));
  return fitting ? places.filter(fitting) : [];
}
