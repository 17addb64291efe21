import { buildGraph, toData } from "../src/index.js";

export const HOUR = 3_600_000;

/** Observations of one project and session, a minute apart, with the ids a, b, c... unless they say otherwise. */
export function observed(...fields) {
  return fields.map((own, position) => ({
    id: String.fromCharCode(97 + position),
    type: "note",
    project: "shop",
    sessionId: "s1",
    time: position * 60_000,
    ...own,
  }));
}

export function edgesOf(type: string, observations) {
  return toData(buildGraph(observations)).edges.filter((edge) => edge.type === type);
}

/** Each edge of a type as `source>target`, without the prefix of observations. */
export function arrows(type: string, observations) {
  return edgesOf(type, observations).map(({ source, target }) =>
    `${source}>${target}`.replaceAll("obs:", ""),
  );
}
