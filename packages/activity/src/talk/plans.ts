import type { Part } from "@backtrail/schema";

/** A plan, as a part of a conversation. */
export type PlanPart = Extract<Part, { type: "plan" }>;

/** A plan with what the user made of it. */
export interface PlanReview {
  /** The plan's place among the parts. */
  position: number;
  plan: PlanPart;
  /**
   * Claude Code also records a rejection when the user approves a plan and clears the context. So `rejected` is
   * certain only with `feedback`.
   */
  status: "pending" | "approved" | "rejected";
  /** What the user typed on approving or rejecting it. */
  feedback: string | null;
}

/** What Codex sends when the user approves the plan that it proposed. */
const APPROVAL = "Implement the plan.";

/** The plans among the parts of a turn or of a whole thread, each with the user's verdict. */
export function plansOf(parts: readonly Part[]): PlanReview[] {
  return parts.flatMap((plan, position) => {
    if (plan.type !== "plan") return [];
    const later = parts.slice(position + 1);
    const next = later.find(({ type }) => type === "prompt" || type === "plan");
    const isFeedback = next?.type === "prompt" && next.form === "feedback" && next.callId === plan.callId;
    return { position, plan, status: statusOf(plan, later, next), feedback: isFeedback ? next.text : null };
  });
}

function statusOf(plan: PlanPart, later: readonly Part[], next: Part | undefined): PlanReview["status"] {
  if (plan.isApproved) return "approved";
  const result = later.find((part) => part.type === "toolResult" && part.callId === plan.callId);
  if (result?.type === "toolResult") return result.isError ? "rejected" : "approved";
  const isTakenUp =
    next?.type === "plan" ? next.isApproved && next.text === plan.text : next?.text === APPROVAL;
  return isTakenUp ? "approved" : "pending";
}
