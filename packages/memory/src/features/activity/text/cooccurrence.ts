import { toDot } from "@backtrail/cooccurrence";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { counted, details, localDay, oneLine } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import type { CooccurrenceGraph, ManeuversResult, RelatedResult } from "../schemas.js";

const SHOWN_PROJECTS = 8;
const name = (text: string) => oneLine(text, 80);
const strength = (llr: number) => `G²=${llr.toFixed(2)}`;

/** Rows whose first cells are as wide as the widest. */
function table(rows: readonly (readonly [string, ...string[]])[]): string[] {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, ...rest]) => `  ${[first.padEnd(width), ...rest].join("  ")}`);
}

/** The projects that go with one. */
export function relatedPassage({ project, related, activeDays, totalDays, note }: RelatedResult): Passage {
  if (note !== null) return { heading: `No projects are related to ${name(project)}`, body: [note] };
  return {
    heading: `Related to ${name(project)}, which was active on ${activeDays} of ${counted(totalDays, "day")}`,
    body: table(related.map(({ project, k, llr }) => [name(project), `${k} shared days`, strength(llr)])),
  };
}

/** Routine commands, and signals, each with who runs it and how. */
export function maneuversPassage(
  { project, routines, signals, peers, note }: ManeuversResult,
  style: Emphasis = PLAIN,
): Passage {
  const where = project === null ? "" : ` in ${name(project)}`;
  const notes = note === null ? [] : [note];
  if (signals.length + routines.length === 0) return { heading: `No maneuvers${where}`, body: notes };
  const names = new Set([...routines.map(({ kind }) => kind), ...signals.map(({ signal }) => name(signal))]);
  const alike = table(
    peers.map((peer) => [name(peer.project), `${peer.k} shared`, strength(peer.llr), peer.shared.join(", ")]),
  );
  return {
    heading: `Maneuvers${where}: ${[...names].join(", ")}`,
    body: [
      ...routineLines(routines, style),
      ...signals.flatMap((signal) => ["", ...signalLines(signal, style)]),
      ...(alike.length > 0 ? ["", style.bold("Projects with a like profile"), ...alike] : []),
      ...notes.flatMap((text) => ["", text]),
    ],
  };
}

function routineLines(routines: ManeuversResult["routines"], style: Emphasis): string[] {
  return routines.flatMap(({ project, directory, kind, command, sessions, timestamp, shortRef }, at) => [
    ...(routines[at - 1]?.project === project
      ? []
      : ["", `${style.bold("Routine commands")} of ${name(project)}, from ${oneLine(directory, 200)}`]),
    `  ${kind}: ${oneLine(command, 300)}`,
    style.dim(`    ${details(sessions > 1 && counted(sessions, "session"), localDay(timestamp), shortRef)}`),
  ]);
}

/** In such a script, the call that matters would be lost or cut off. */
function isLong(command: string): boolean {
  return command.includes("\n") || (command.length > 160 && /&&|;/.test(command));
}

function signalLines(
  { signal, projects, composesWith, commands }: ManeuversResult["signals"][number],
  style: Emphasis,
): string[] {
  const runners = projects
    .slice(0, SHOWN_PROJECTS)
    .map(
      ({ project, sessions }) =>
        `${name(project)}${sessions > 0 ? ` (${counted(sessions, "session")})` : ""}`,
    );
  if (projects.length > runners.length) runners.push(`${projects.length - runners.length} more`);
  const partners = composesWith.map((other) => `${name(other.signal)} (${strength(other.llr)})`);
  return [
    `${style.bold(name(signal))}, run by ${runners.join(", ")}`,
    ...(partners.length > 0 ? [`  Composes with ${partners.join(", ")}`] : []),
    ...commands.flatMap(({ command, calls, directory, timestamp, shortRef }) => [
      // Joined lines would be another command.
      ...(isLong(command) && calls.length > 0 ? `${calls.join("\n")}  # in a longer script` : command)
        .split("\n", 4)
        .map((line, at) => `  ${at === 0 ? "$" : " "} ${at < 3 ? oneLine(line, 300) : "..."}`),
      style.dim(
        `    ${details(directory && `in ${oneLine(directory, 200)}`, localDay(timestamp), shortRef)}`,
      ),
    ]),
    ...(commands.length > 0 ? [] : [style.dim("  No command of it is known to have succeeded.")]),
  ];
}

function edgeSets({ projects, maneuvers }: CooccurrenceGraph) {
  return [
    { title: "Projects worked on in the same days", edges: projects.edges, nodes: projects.nodes },
    {
      title: "Signals that fire in the same sessions",
      edges: maneuvers.composition,
      nodes: maneuvers.signals,
    },
    { title: "Projects that have the same signals", edges: maneuvers.transfer },
  ];
}

/** The strongest edges of each set. */
export function cooccurrencePassage(graph: CooccurrenceGraph, top: number, style: Emphasis = PLAIN): Passage {
  const { meta, projects } = graph;
  return {
    heading: details(
      `${counted(projects.nodes.length, "project")} on ${counted(meta.n_days, "day")}`,
      `${counted(meta.n_signals, "signal")} in ${counted(meta.n_signal_sessions, "session")}`,
    ),
    body: edgeSets(graph).flatMap(({ title, edges }) => [
      "",
      `${style.bold(title)}${edges.length > top ? ` (${top} of ${edges.length})` : ""}`,
      ...table(
        edges.slice(0, top).map(({ a, b, k, llr }) => [`${name(a)} + ${name(b)}`, `k=${k}`, strength(llr)]),
      ),
      ...(edges.length > 0 ? [] : ["  No pair stands out in this much history."]),
    ]),
  };
}

/** The whole graph in Graphviz's language. Its recall markers are comments. */
export function cooccurrenceDot(graph: CooccurrenceGraph): string {
  return `// ${RECALL_START}\n${toDot(edgeSets(graph))}\n// ${RECALL_END}`;
}
