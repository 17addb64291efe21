import { counted, details, localTime, oneLine, withCommas } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import type {
  GraphFileResult,
  GraphNeighborsResult,
  GraphNode,
  GraphPlaybookResult,
  GraphRebuildResult,
  GraphSearchResult,
  GraphTimelineResult,
  Observation,
} from "../schemas.js";
import { evidenceLine, observationLine, placeLine, sessionName, shortList, shortRef } from "./lines.js";

/** The most observations of one session or run that are listed. */
const MOST_LISTED = 30;

const projectName = (name: string, style: Emphasis) => style.bold(oneLine(name, 100) || "No project");

/** `context` cannot open what is only in a claude-mem database. */
export function openable(observation: Observation | undefined): Pick<Passage, "next"> {
  return observation?.ref.startsWith("backtrail://") ? { next: ["Open it", shortRef(observation.ref)] } : {};
}

function observationLines(observations: readonly Observation[], style: Emphasis): string[] {
  const left = observations.length - MOST_LISTED;
  const lines = observations.slice(-MOST_LISTED).map((each) => `  ${observationLine(each, style)}`);
  return left > 0 ? [style.dim(`  (${withCommas(left)} earlier)`), ...lines] : lines;
}

/** What `Memory.graphSearch` found. */
export function graphSearchText({ query, arcs, projects }: GraphSearchResult, style = PLAIN): Passage {
  const all = projects.flatMap(({ observations }) => observations);
  const about = query.trim() && ` for "${oneLine(query, 80)}"`;
  if (all.length === 0) return { heading: `No observations${about}.`, body: [] };
  const body = [
    ...arcs.map(
      (arc) => `Arc: ${arc.map(({ sessionId, title }) => sessionName(sessionId, title)).join(" -> ")}`,
    ),
    ...projects.flatMap(({ project, observations }) => [
      "",
      projectName(project, style),
      ...observations.flatMap((each) => {
        const about = details(
          `score ${each.score.toFixed(2)}`,
          shortList(each.concepts),
          each.filesModified.length > 0 && `changed ${shortList(each.filesModified, 3)}`,
        );
        return [
          `  ${observationLine(each, style)}`,
          style.dim(`    ${about}`),
          style.dim(`    ${placeLine(each)}`),
        ];
      }),
    ]),
  ];
  return {
    heading: `${counted(all.length, "observation")} in ${counted(projects.length, "project")}${about}`,
    body,
    ...openable(all[0]),
  };
}

/** A node's neighbours, by the type of the edge that reached them. */
export function graphNeighborsText({ target, center, nodes }: GraphNeighborsResult, style = PLAIN): Passage {
  if (!center)
    return {
      heading: `The graph has no observation, commit, session or file "${oneLine(target, 200)}".`,
      body: [],
    };
  const byKey = new Map(nodes.map((node) => [node.key, node]));
  const nameOf = (key: string) => {
    const { observation, type = "", label = "" } = byKey.get(key) ?? {};
    if (key === center.key) return "this";
    return observation
      ? `#${observation.id}`
      : type === "session"
        ? `"${oneLine(label, 40)}"`
        : oneLine(label, 100);
  };
  const lineOf = ({ observation, type, label }: GraphNode) =>
    observation ? observationLine(observation, style) : `${type} ${oneLine(label, 120)}`;
  const types = [...new Set(nodes.flatMap(({ via }) => via?.type ?? []))];
  const body = types.flatMap((type) => [
    "",
    style.bold(type),
    ...nodes.flatMap((node) => {
      const { via, hop } = node;
      if (via?.type !== type) return [];
      const path = `hop ${hop}: ${nameOf(via.source)} -> ${nameOf(via.target)}`;
      // These edges only repeat what the node's own line says, so their evidence is not printed.
      const isStated = type === "produced_by" || type === "part_of";
      const grounds = isStated
        ? details(path, shortRef(node.ref))
        : details(path, evidenceLine(via), shortRef(via.evidence.ref));
      return [`  ${lineOf(node)}`, style.dim(`    ${grounds}`)];
    }),
  ]);
  return {
    heading: `${counted(nodes.length - 1, "neighbour")} of ${lineOf(center)}`,
    body,
    ...openable(center.observation),
  };
}

/** A project's sessions, the oldest first. */
export function graphTimelineText(
  { project, sessions, hasEarlier }: GraphTimelineResult,
  style = PLAIN,
): Passage {
  const name = oneLine(project, 100);
  if (sessions.length === 0)
    return { heading: `No sessions with observations in a project "${name}" in that time.`, body: [] };
  const body = sessions.flatMap(({ sessionId, title, status, continues, observations }) => [
    "",
    details(
      localTime(observations[0]?.timestamp),
      title && style.bold(oneLine(title, 80)),
      oneLine(sessionId, 100),
      oneLine(status, 20),
      continues && `continues ${sessionName(continues.sessionId, continues.title)}`,
    ),
    ...observationLines(observations, style),
  ]);
  const heading = `${counted(sessions.length, "session")} of ${name}${hasEarlier ? ", the newest. There are earlier ones" : ""}`;
  return { heading, body, ...openable(sessions.at(-1)?.observations.at(-1)) };
}

/** Who read and changed a file, in each project. */
export function graphFileText({ path, projects }: GraphFileResult, style = PLAIN): Passage {
  if (projects.length === 0)
    return { heading: `No observation read or changed ${oneLine(path, 200)}.`, body: [] };
  const body = projects.flatMap(({ project, path: name, total, observations }) => [
    "",
    details(
      projectName(project, style),
      oneLine(name, 200),
      total > observations.length && `the newest ${observations.length} of ${withCommas(total)}`,
    ),
    ...observations.flatMap((each) => [
      `  ${each.filesModified.includes(name) ? "changed" : "read   "} ${observationLine(each, style)}`,
      style.dim(`          ${placeLine(each)}`),
    ]),
  ]);
  const total = projects.reduce((sum, each) => sum + each.total, 0);
  return {
    heading: `${counted(total, "observation")} of ${oneLine(path, 200)}`,
    body,
    ...openable(projects[0]?.observations.at(-1)),
  };
}

/** The runs of a playbook. */
export function graphPlaybookText(
  { playbookId, runs, filesModified }: GraphPlaybookResult,
  style = PLAIN,
): Passage {
  const name = `playbook "${oneLine(playbookId, 100)}"`;
  if (runs.length === 0) return { heading: `No observation carries the ${name}.`, body: [] };
  const changed = (paths: readonly string[], label: string) =>
    paths.length > 0 ? [`${label}: ${shortList(paths, 20)}`] : [];
  const body = runs.flatMap(({ sessionId, observations, filesModified: own }, position) => [
    "",
    details(
      style.bold(`Run ${position + 1}`),
      localTime(observations[0]?.timestamp),
      sessionId && sessionName(sessionId, observations[0]?.sessionTitle ?? ""),
      counted(observations.length, "observation"),
    ),
    ...observationLines(observations, style),
    ...changed(own, "  Changed"),
  ]);
  const total = runs.reduce((sum, { observations }) => sum + observations.length, 0);
  const heading = `${counted(runs.length, "run")} of the ${name}, with ${counted(total, "observation")}`;
  return {
    heading,
    body: [...changed(filesModified, "Changed in all runs"), ...body],
    ...openable(runs.at(-1)?.observations.at(-1)),
  };
}

/** What `Memory.graphRebuild` did, in one line. */
export function graphRebuildText({ nodes, edges, durationMs }: GraphRebuildResult): string {
  return `Rebuilt: ${counted(nodes, "node")}, ${counted(edges, "edge")} in ${durationMs}ms`;
}
