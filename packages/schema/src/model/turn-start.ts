import type { Part } from "./part.js";

/** Whether a part is a request that starts a turn: a prompt that is no response within one, or a plan to carry out. */
export function opensTurn(part: Part): boolean {
  if (part.type === "plan") return part.isApproved && part.callId === undefined;
  return (
    part.type === "prompt" && part.form !== "queued" && part.form !== "feedback" && part.form !== "answer"
  );
}
