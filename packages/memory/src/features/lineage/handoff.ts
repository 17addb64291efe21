import { openTasksOf } from "@backtrail/activity";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { fileOf, type OutputKind, writeOutput } from "../../core/output.js";
import { quotableResult } from "../../core/parts/text.js";
import type { View, Workspace } from "../../core/workspace.js";
import { bindingOn } from "../../read/events/knowledge.js";
import type { RulingEvent } from "../../read/events/schemas.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { briefOf } from "./brief.js";
import type { HandoffOptions } from "./options.js";
import type { HandoffResult } from "./schemas.js";
import { type PlacedPart, sharedStart, stepsOf } from "./steps.js";
import { summaryInBrief } from "./summary.js";
import { namesOf, workOf } from "./work.js";

const MOST_RULINGS = 12;

const BRIEF: OutputKind = {
  name: "brief",
  isEarlier: ({ start, end }) =>
    start.startsWith(`<!-- ${RECALL_START} -->\n# Handoff\n\nThis is`) &&
    end.endsWith(`<!-- ${RECALL_END} -->`),
};

export async function handoff(
  workspace: Workspace,
  named: string | readonly string[] | undefined,
  options: HandoffOptions,
): Promise<HandoffResult> {
  const names = [named ?? []].flat();
  const file = fileOf(options);
  const sessions = quotableResult(
    workspace.read((view) => describe(view, names.length > 0 ? names : [undefined])),
  );
  const brief = briefOf(sessions);
  const output = file === undefined ? null : await writeOutput(file, [brief, "\n"], BRIEF, options);
  return { marker: RECALL_START, sessions, text: brief, output };
}

function describe(view: View, names: readonly (string | undefined)[]): HandoffResult["sessions"] {
  const { lifecycles } = view.snapshot;
  const records = new Map(
    names.map((name) => sessionNamed(view, name)).map((session) => [session.id, session]),
  );
  const earlier: { sessionId: string; steps: PlacedPart[] }[] = [];
  const listed = new Set<string>();
  return [...records.values()].map((session) => {
    const all = stepsOf(view, session);
    const [nearest] = earlier
      .map(({ sessionId, steps }) => ({ sessionId, length: sharedStart(all, steps)[0] }))
      .sort((a, b) => b.length - a.length);
    earlier.push({ sessionId: session.sessionId, steps: all });
    const steps = all.slice(nearest?.length);
    const summary = steps.findLast(
      ({ part }) => part.type === "summary" && part.form === "compaction" && part.text,
    );
    const { provider, project, cwd, gitBranch } = session;
    const { rules, decisions } = bindingOn(view, session, MOST_RULINGS);
    const unlisted = rules.filter(({ event_id }) => !listed.has(event_id));
    for (const { event_id } of rules) listed.add(event_id);
    return {
      ...namesOf(view, session),
      provider,
      project,
      cwd,
      gitBranch,
      state: lifecycles.of(session).state,
      lastAt: isoTime(session.lastAt),
      continues: nearest?.length ? nearest.sessionId : null,
      rules: unlisted.map(inBrief),
      decisions: decisions.map(inBrief),
      summary: summary ? summaryInBrief(summary.part.text) : null,
      openTasks: openTasksOf(all.map(({ part }) => part)),
      ...workOf(steps, cwd),
    };
  });
}

function inBrief({ summary, rationale, ref }: RulingEvent) {
  return { summary, rationale: typeof rationale === "string" ? rationale : null, ref };
}
