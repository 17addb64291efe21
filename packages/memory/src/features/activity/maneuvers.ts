import { actingCalls, type CommandStep, callsByCertainty } from "@backtrail/activity";
import { neighborsOf } from "@backtrail/cooccurrence";
import type { Projects } from "@backtrail/cooccurrence/history";
import { maneuverMap, signalsOf } from "@backtrail/cooccurrence/history";
import { RECALL_START } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { detectorFor, ownCommands, splitCommand } from "../../ingest/digests/signals.js";
import { type Activity, withActivity } from "../../read/digests/open.js";
import { findProject, projectsOf } from "../../read/digests/projects.js";
import { routinesOf } from "../../read/digests/routines.js";
import { type ManeuversOptions, relatedOptions } from "./options.js";
import { runOf } from "./runs.js";
import type { ManeuversResult } from "./schemas.js";

/** How many turns are searched for commands that differ. */
const MOST_TURNS = 100;
/** Below this many signals, no two projects can reach the threshold of transfer. */
const LEAST_SIGNALS = 5;

type Commands = ManeuversResult["signals"][number]["commands"];
type Success = { step: CommandStep; project: number; calls: string[] };

export async function maneuvers(
  core: Core,
  project: string | undefined,
  options: ManeuversOptions,
): Promise<ManeuversResult> {
  const { limit = relatedOptions.limit.default } = options;
  const { signal: given, onProgress } = options;
  const asked = given instanceof AbortSignal ? undefined : given;
  const task = { onProgress, signal: given instanceof AbortSignal ? given : undefined };
  return withActivity(core, task, (activity) => {
    const projects = projectsOf(activity);
    const isEverywhere = asked !== undefined && project === undefined;
    const { name, shown } = isEverywhere
      ? { name: null, shown: null }
      : findProject(core.workspace.settings, projects, project, options.cwd);
    const empty = {
      marker: RECALL_START,
      project: shown,
      routines: [],
      signals: [],
      peers: [],
      stale: activity.isStale,
    };
    if (name === undefined) return { ...empty, note: projects.unknown(shown ?? "") };

    const map = maneuverMap(activity.store.signalUses(), projects);
    const seen = signalsOf(map, name);
    const isAsked = (each: string) => asked === undefined || fits(each, asked);
    const chosen = seen.filter(isAsked);
    const known = (name === null ? projects.days.nodes.map(({ id }) => id) : [name]).flatMap((project) =>
      routinesOf(activity.store, projects.rowsOf(project)).map((routine) => ({ ...routine, project })),
    );
    const routines = activity.workspace.read((view) =>
      known
        .filter(({ kind }) => isAsked(kind))
        .map((each) => ({
          ...runOf(view, each),
          project: each.project,
          kind: each.kind,
          sessions: each.sessions,
        })),
    );
    if (chosen.length + routines.length === 0)
      return { ...empty, note: whyNone(name, asked, [...seen, ...new Set(known.map(({ kind }) => kind))]) };
    const signals = chosen.map((signal) => ({
      signal,
      projects: map.uses.flatMap((use) =>
        use.signal === signal ? { project: use.project, sessions: use.sessions } : [],
      ),
      composesWith: neighborsOf(map.composition.edges, signal)
        .slice(0, limit)
        .map(({ id, k, llr }) => ({ signal: id, k, llr })),
      commands: lastCommands(activity, projects, { signal, name, limit: asked === undefined ? 1 : limit }),
    }));
    const peers = (name === null ? [] : neighborsOf(map.transfer.edges, name))
      .slice(0, limit)
      .map(({ id, k, llr }) => ({
        project: id,
        k,
        llr,
        shared: signalsOf(map, id).filter((signal) => seen.includes(signal)),
      }));
    const isTooEarly = asked === undefined && signals.length > 0 && map.transfer.documents < LEAST_SIGNALS;
    const note = `There is too little history to compare profiles: it takes ${LEAST_SIGNALS} different signals, and has ${map.transfer.documents}.`;
    return { ...empty, routines, signals, peers, note: isTooEarly ? note : null };
  });
}

/** Whether a name holds what was asked, or is held by it. */
function fits(name: string, asked: string): boolean {
  const [a, b] = [name.toLowerCase(), asked.toLowerCase()];
  return a.includes(b) || b.includes(a);
}

function whyNone(project: string | null, asked: string | undefined, seen: readonly string[]): string {
  const where = project === null ? "" : ` in ${project}`;
  if (seen.length === 0) return `No command that ran${where}, and no file that changed, has fired a signal.`;
  return `No signal${where} matches "${asked}". Those that have fired are ${seen.join(", ")}.`;
}

/** Those that only inspect, such as `kubectl logs`, or go on with another, are shown only when there are no others. */
function lastCommands(
  { store, workspace }: Activity,
  projects: Projects,
  { signal, name, limit }: { signal: string; name: string | null; limit: number },
): Commands {
  const detect = detectorFor(workspace.settings.config);
  const fires = (command: string) =>
    detect([splitCommand({ command })]).some((firing) => firing.signal === signal);
  const seen = new Set<string>();
  const [acting, inspecting]: [Success[], Success[]] = [[], []];
  for (const { digest, project } of store.successesOf(signal, projects.rowsOf(name), MOST_TURNS)) {
    const turn = store.digest(digest);
    for (const step of turn ? ownCommands(turn).reverse() : []) {
      const key = JSON.stringify([step.command, step.directory]);
      if (!step.ok || seen.has(key)) continue;
      seen.add(key);
      const command = step.calls ?? step.command;
      if (!fires(command)) continue;
      const { sure, unsure } = callsByCertainty(command);
      if (unsure.some(fires) && !sure.some(fires)) continue;
      const starts = (call: string) => fires(call) && !/ --(?:continue|skip)$/.test(call);
      const calls = sure.filter(fires);
      (actingCalls(command).some(starts) ? acting : inspecting).push({ step, project, calls });
    }
    if (acting.length >= limit) break;
  }
  return workspace.read((view) =>
    (acting.length > 0 ? acting : inspecting).slice(0, limit).map(({ step, project, calls }) => ({
      ...runOf(view, step),
      calls,
      project: projects.nameOf(project) ?? "",
    })),
  );
}
