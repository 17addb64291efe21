import { hash } from "@backtrail/schema";
import type { Timeline } from "../parsing/timeline.js";

/** What a parser keeps of plan mode. */
export interface PlanState {
  /** The plan that awaits the user's verdict. An approval carries it again, with the user's edits. */
  proposal: { callId: string; key: number } | null;
  /** The request given with `/plan`, until the model answers. The client sends it again as a plain prompt. */
  planRequest: { digest: number; key: number } | null;
}

/** Retracts a plan, or the request for one, when the client writes it a second time. */
export class PlanTracker {
  readonly #timeline: Timeline;
  readonly #state: PlanState;

  constructor(timeline: Timeline, state: PlanState) {
    this.#timeline = timeline;
    this.#state = state;
  }

  notePlan(callId: string | undefined, key: number): void {
    const { proposal } = this.#state;
    if (proposal && proposal.callId === callId) this.#timeline.retract(proposal.key);
    this.#state.proposal = callId === undefined ? null : { callId, key };
  }

  notePrompt(text: string, key: number): void {
    const { planRequest } = this.#state;
    if (planRequest?.digest === hash(0, text.trim())) this.#timeline.retract(planRequest.key);
    const request = text.startsWith("/plan ") ? text.slice("/plan ".length).trim() : "";
    this.#state.planRequest = request ? { digest: hash(0, request), key } : null;
  }

  noteReply(): void {
    this.#state.planRequest = null;
  }
}
