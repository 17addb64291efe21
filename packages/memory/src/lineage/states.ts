import type { SessionRecord } from "@backtrail/store";
import { listSessions } from "../sessions/sessions.js";
import type { View } from "../workspace.js";

/** States as `sessions` lists them. */
export class Lifecycles {
  readonly #states: Map<string, string>;

  constructor(view: View) {
    this.#states = new Map(
      listSessions(view, { limit: Infinity }).map((each) => [each.sessionId, each.state]),
    );
  }

  of({ sessionId }: SessionRecord): { state: string } {
    return { state: this.#states.get(sessionId) ?? "new" };
  }
}
