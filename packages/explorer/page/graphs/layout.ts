import { Graph, layout } from "@dagrejs/dagre";
import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The centre of each node, and the course of each edge in the order given. */
interface Layout extends Size {
  centres: Map<string, Point>;
  paths: Point[][];
}

type Nodes = readonly { id: string }[];
type Edges = readonly { from: string; to: string }[];

const MARGIN = 24;

/** In layers from left to right, for graphs that have a direction. */
export function layered(nodes: Nodes, edges: Edges, size: Size): Layout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 8, ranksep: 88, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of nodes) graph.setNode(id, { ...size });
  for (const [position, { from, to }] of edges.entries()) graph.setEdge(from, to, {}, `${position}`);
  layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    centres: new Map(nodes.map(({ id }) => [id, graph.node(id) as Point])),
    paths: edges.map(({ from, to }, position) => {
      const [start, end] = [graph.node(from) as Point, graph.node(to) as Point];
      const side = (Math.sign(end.x - start.x) * size.width) / 2;
      // Every other point lies in a layer, which the edge must cross in a straight line to miss its nodes.
      const points: Point[] = graph.edge(from, to, `${position}`).points.slice(2, -2);
      const between = points.flatMap(({ x, y }, at) =>
        at % 2
          ? []
          : [
              { x: x - side, y },
              { x: x + side, y },
            ],
      );
      return [{ x: start.x + side, y: start.y }, ...between, { x: end.x - side, y: end.y }];
    }),
  };
}

/** In one column, in the order given, so that it is never wider. An edge swings out to the left, a long one further. */
export function stacked(nodes: Nodes, edges: Edges, size: Size): Layout {
  const [left, gap] = [64, 12];
  const centres = new Map(
    nodes.map(({ id }, at) => [
      id,
      { x: left + size.width / 2, y: gap + at * (size.height + gap) + size.height / 2 },
    ]),
  );
  const height = gap + nodes.length * (size.height + gap);
  return {
    width: left + size.width + gap,
    height,
    centres,
    paths: edges.map(({ from, to }) => {
      // Edges leave below a node's middle and arrive above it, so that they can be told apart.
      const [start, end] = [(centres.get(from)?.y ?? 0) + 8, (centres.get(to)?.y ?? 0) - 8];
      const x = left - 20 - (Math.abs(end - start) / height) * (left - 24);
      return [
        { x: left, y: start },
        { x, y: start },
        { x, y: end },
        { x: left, y: end },
      ];
    }),
  };
}

/** By attraction and repulsion, for networks. The same graph always comes out the same. */
export function clustered(nodes: Nodes, edges: Edges, size: Size): Layout {
  const bodies = nodes.map(({ id }): SimulationNodeDatum & { id: string } => ({ id }));
  const links = edges.map(({ from, to }) => ({ source: from, target: to }));
  // Nodes are wide and flat, so they are placed as circles and the picture is then squeezed.
  const squeeze = Math.min((size.height / size.width) * 1.7, 1);
  forceSimulation(bodies)
    .force(
      "link",
      forceLink<(typeof bodies)[number], (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(size.width * 1.5),
    )
    .force("charge", forceManyBody().strength(-700))
    .force("collide", forceCollide(size.width * 0.66).iterations(3))
    .force("x", forceX().strength(0.06))
    .force("y", forceY().strength(0.06))
    .stop()
    .tick(300);
  const points = bodies.map(({ id, x = 0, y = 0 }) => ({ id, x, y: y * squeeze }));
  const left = Math.min(...points.map(({ x }) => x)) - size.width / 2 - MARGIN;
  const top = Math.min(...points.map(({ y }) => y)) - size.height / 2 - MARGIN;
  const centres = new Map(points.map(({ id, x, y }) => [id, { x: x - left, y: y - top }]));
  return {
    width: Math.max(...points.map(({ x }) => x)) - left + size.width / 2 + MARGIN,
    height: Math.max(...points.map(({ y }) => y)) - top + size.height / 2 + MARGIN,
    centres,
    paths: edges.map(({ from, to }) => [from, to].flatMap((id) => centres.get(id) ?? [])),
  };
}
