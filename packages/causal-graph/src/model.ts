import type { Observation } from "@backtrail/schema";

export type { KnownCause, Observation } from "@backtrail/schema";

/** What is known of a session besides its observations. */
export interface Session {
  /** The `sessionId` of its observations. */
  id: string;
  /** Default: its id. */
  title?: string;
  /** Such as `active` or `completed`. */
  status?: string;
  /** Its address in your own system. */
  ref?: string;
}

/** The five kinds of node. */
export type NodeType = "observation" | "session" | "project" | "concept" | "file";

/** The ten kinds of edge. The first five restate the observations, and the others are inferred. */
export type EdgeType =
  | "produced_by"
  | "part_of"
  | "relates_to"
  | "touches"
  | "co_occurs"
  | "led_to"
  | "depends_on"
  | "continues"
  | "supersedes"
  | "informed_by";

/** Why an edge exists. */
export interface Evidence {
  /** The sentence, file or commit. */
  text: string;
  /** The observation in which that can be checked. */
  ref: string;
}

/** What the graph keeps on a node. */
export interface NodeAttributes {
  /** Its kind. */
  type: NodeType;
  /** A title, name or path. */
  label: string;
  /** For a session, project, concept or file without an address, that of its first observation. */
  ref: string;
  /** On observations only. */
  observation?: Observation;
  /** On sessions that have one. */
  status?: string;
}

/** What the graph keeps on an edge. */
export interface EdgeAttributes {
  /** Its kind. */
  type: EdgeType;
  /** Shared keywords for `informed_by`, shared observations for `co_occurs`, else 1. */
  weight: number;
  /** From 0 to 1: how strong the rule's kind of evidence is. It is no measured probability. */
  confidence: number;
  /** Why it exists. */
  evidence: Evidence;
}

/** A node as plain data. */
export interface GraphNode extends NodeAttributes {
  /** `obs:<id>`, `sess:<id>`, `proj:<project>`, `concept:<tag>` or `file:<project>:<path>`. */
  key: string;
}

/** An edge as plain data. */
export interface Edge extends EdgeAttributes {
  /** The key of the node that it leaves. */
  source: string;
  /** The key of the node that it reaches. */
  target: string;
}

/** A graph, or a part of one, as plain data that JSON can hold. */
export interface GraphData {
  /** Every node that an edge names, and maybe more. */
  nodes: GraphNode[];
  /** Its edges. */
  edges: Edge[];
}

/** What tells an observation's project from all others. */
export function scopeOf({ project, projectId }: Pick<Observation, "project" | "projectId">): string {
  return projectId ?? project;
}

/** Makes the keys of nodes. */
export const nodeKey = {
  /** Of an observation, by its id. */
  observation: (id: string) => `obs:${id}`,
  /** Of a session, by its id. */
  session: (id: string) => `sess:${id}`,
  /** Of a project, by its id or else its name. */
  project: (project: string) => `proj:${project}`,
  /** Of a concept. */
  concept: (tag: string) => `concept:${tag}`,
  /** Of a file. One path in two projects is two files. */
  file: (project: string, path: string) => `file:${project}:${path}`,
};

export function titleOf({ id, title }: Observation): string {
  return title || `Observation #${id}`;
}

export function refOf({ id, ref }: Observation): string {
  return ref ?? nodeKey.observation(id);
}

export function filesOf({ filesModified = [], filesRead = [] }: Observation): string[] {
  return [...new Set([...filesModified, ...filesRead])];
}

/** The one order of observations, which does not depend on the order in which they were given. */
export function byTime(a: Observation, b: Observation): number {
  return a.time - b.time || (a.sequence ?? 0) - (b.sequence ?? 0) || byText(a.id, b.id);
}

export function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
