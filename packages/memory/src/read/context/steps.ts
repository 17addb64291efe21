import type { ContentBlock } from "./schemas.js";

/** The steps of a turn as `--step` counts them: each tool call is one, and a hook is none. */
export function stepsOf(blocks: readonly ContentBlock[]): ContentBlock[] {
  return blocks.flatMap((block): ContentBlock[] => {
    if (block.kind === "hook_event") return [];
    if (block.kind !== "tool_calls") return [block];
    return block.toolCalls.map((call) => ({ ...block, toolCalls: [call] }));
  });
}

/** The id of the call that a step is, if it is one. */
export function callIdOf(step: ContentBlock | undefined): string | undefined {
  return step && "toolCalls" in step ? step.toolCalls[0]?.id : undefined;
}
