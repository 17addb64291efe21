import { BacktrailError, RECALL_START } from "@backtrail/schema";
import type { Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import type { DiffResult } from "./schemas.js";
import { sharedStart, stepsOf } from "./steps.js";
import { namesOf, workOf } from "./work.js";

export function diff(workspace: Workspace, nameA: string, nameB: string): DiffResult {
  return workspace.read((view) => {
    const [a, b] = [sessionNamed(view, nameA ?? ""), sessionNamed(view, nameB ?? "")];
    if (a.id === b.id) {
      const message = `Both name the session ${a.sessionId}. \`backtrail tree\` lists its relatives.`;
      throw new BacktrailError("invalid_argument", message);
    }
    const [stepsA, stepsB] = [stepsOf(view, a), stepsOf(view, b)];
    const [inA, inB] = sharedStart(stepsA, stepsB);
    return {
      marker: RECALL_START,
      shared: inA > 0 ? workOf(stepsA.slice(0, inA), a.cwd) : null,
      a: { ...namesOf(view, a), ...workOf(stepsA.slice(inA), a.cwd) },
      b: { ...namesOf(view, b), ...workOf(stepsB.slice(inB), b.cwd) },
    };
  });
}
