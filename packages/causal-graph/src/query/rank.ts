import type { CausalGraph } from "../graph.js";
import { DAY } from "../link/edge.js";
import { byTime, nodeKey, type Observation } from "../model.js";
import { causeAndEffect } from "./neighbors.js";

/** An observation that a search found. */
export interface Ranked {
  /** The observation. */
  observation: Observation;
  /** From 0 to 1. */
  score: number;
  /** The observation that replaced it. */
  supersededBy: Observation | undefined;
}

/** The observation that replaced this one, if any did. */
export function supersededBy(graph: CausalGraph, id: string): Observation | undefined {
  const key = nodeKey.observation(id);
  const edge = graph.hasNode(key) ? graph.findInEdge(key, (_, { type }) => type === "supersedes") : undefined;
  return edge === undefined ? undefined : graph.getSourceAttribute(edge, "observation");
}

/**
 * Ranks what a text search found: 70% by the match, 15% by age within a year, and 15% by causal edges, up to five.
 * Superseded observations come last.
 *
 * @param matches - The text search's score for each observation's id, on any positive scale.
 * @param now - The present, in epoch milliseconds.
 */
export function rankMatches(graph: CausalGraph, matches: ReadonlyMap<string, number>, now: number): Ranked[] {
  const top = [...matches.values()].reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  return [...matches]
    .flatMap(([id, match]) => {
      const key = nodeKey.observation(id);
      const observation = graph.hasNode(key) ? graph.getNodeAttribute(key, "observation") : undefined;
      if (!observation) return [];
      const recency = Math.min(1, Math.max(0, 1 - (now - observation.time) / (365 * DAY)));
      const causal = graph.filterEdges(
        key,
        (_, { type }, source, target) => causeAndEffect({ type, source, target }) !== null,
      );
      const score = (0.7 * match) / top + 0.15 * recency + 0.15 * Math.min(1, causal.length / 5);
      return { observation, score, supersededBy: supersededBy(graph, id) };
    })
    .sort(
      (a, b) =>
        Number(Boolean(a.supersededBy)) - Number(Boolean(b.supersededBy)) ||
        b.score - a.score ||
        byTime(b.observation, a.observation),
    );
}
