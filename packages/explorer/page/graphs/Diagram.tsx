import { ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { type Address, Link } from "../app/address";
import { useWidth } from "../kit/width";
import { clustered, layered, type Point, stacked } from "./layout";

export interface DiagramNode {
  id: string;
  label: string;
  note: ReactNode;
  colour: string;
  to: Address | null;
  isCentre?: boolean;
}

export interface DiagramEdge {
  from: string;
  to: string;
  label: string;
  /** From 0 to 1. */
  strength: number;
  isDashed?: boolean;
}

interface Props {
  label: string;
  /** Both must stay the same objects while the graph does, since a layout takes time. */
  nodes: DiagramNode[];
  edges: DiagramEdge[];
  layout: keyof typeof LAYOUTS;
  /** The position of an edge to bring out. */
  litEdge?: number | null;
}

const LAYOUTS = {
  layered: { place: layered, size: { width: 216, height: 66 } },
  stacked: { place: stacked, size: { width: 280, height: 62 } },
  clustered: { place: clustered, size: { width: 150, height: 48 } },
};
const LEAST_FIT = 0.8;

/** Nodes are links in the page, so that they take the focus and their text stays text. Edges are drawn behind them. */
export function Diagram({ label, nodes, edges, layout, litEdge = null }: Props) {
  const { place, size } = LAYOUTS[layout];
  const { width, height, centres, paths } = useMemo(
    () => place(nodes, edges, size),
    [place, nodes, edges, size],
  );
  const frame = useRef<HTMLDivElement>(null);
  const fit = Math.min(Math.max(useWidth(frame) / width, LEAST_FIT), 1);
  const [magnified, setMagnified] = useState(1);
  const [litNode, setLitNode] = useState<string | null>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the centre moves with these.
  useEffect(() => {
    const [view, centre] = [
      frame.current,
      frame.current?.querySelector("[data-centre=true]") ?? frame.current?.firstElementChild,
    ];
    if (!view || !centre) return;
    const [outer, inner] = [view.getBoundingClientRect(), centre.getBoundingClientRect()];
    view.scrollBy(
      inner.x + inner.width / 2 - outer.x - outer.width / 2,
      inner.y + inner.height / 2 - outer.y - outer.height / 2,
    );
  }, [centres, fit, magnified]);

  return (
    <figure className="diagram" data-layout={layout} aria-label={label}>
      <div ref={frame} className="frame">
        <div className="canvas" style={{ width, height, zoom: fit * magnified }}>
          <svg width={width} height={height} aria-hidden>
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0.5L8 4L0 7.5z" />
            </marker>
            {edges.map((edge, position) => (
              <path
                // biome-ignore lint/suspicious/noArrayIndexKey: an edge is known by its position.
                key={position}
                d={courseOf(paths[position] ?? [], layout === "layered")}
                className="edge"
                strokeWidth={1 + edge.strength * 3}
                strokeDasharray={edge.isDashed ? "4 4" : undefined}
                markerEnd={layout !== "clustered" ? "url(#arrow)" : undefined}
                data-lit={position === litEdge || edge.from === litNode || edge.to === litNode}
              >
                <title>{edge.label}</title>
              </path>
            ))}
            {layout === "layered" &&
              edges.map(({ from, to, label, isDashed }, position) => {
                const [start, next] = paths[position] ?? [];
                if (!start || !next || isDashed) return null;
                return (
                  <text
                    key={`${from} ${label} ${to}`}
                    x={(start.x + next.x) / 2}
                    y={(start.y + next.y) / 2 - 4}
                  >
                    {label}
                  </text>
                );
              })}
          </svg>
          {nodes.map(({ id, label: name, note, colour, to, isCentre }) => {
            const { x, y } = centres.get(id) as Point;
            const props = {
              className: "node",
              style: { ...size, left: x - size.width / 2, top: y - size.height / 2, borderLeftColor: colour },
              title: name,
              "data-centre": isCentre,
              onPointerEnter: () => setLitNode(id),
              onPointerLeave: () => setLitNode(null),
              onFocus: () => setLitNode(id),
              onBlur: () => setLitNode(null),
              children: (
                <>
                  <b>{name}</b>
                  <small className="one-line">{note}</small>
                </>
              ),
            };
            return to ? <Link key={id} to={to} data-item {...props} /> : <div key={id} {...props} />;
          })}
        </div>
      </div>
      <div className="zoom">
        <button
          type="button"
          className="icon"
          aria-label="Zoom out"
          disabled={magnified < 0.4}
          onClick={() => setMagnified(magnified / 1.25)}
        >
          <ZoomOut />
        </button>
        <button
          type="button"
          className="icon"
          aria-label="Zoom in"
          disabled={magnified > 1.9}
          onClick={() => setMagnified(magnified * 1.25)}
        >
          <ZoomIn />
        </button>
      </div>
    </figure>
  );
}

function courseOf(points: Point[], isCurved: boolean): string {
  return points
    .map(({ x, y }, position) => {
      const last = points[position - 1];
      if (!last) return `M${x} ${y}`;
      const middle = (last.x + x) / 2;
      return isCurved ? `C${middle} ${last.y} ${middle} ${y} ${x} ${y}` : `L${x} ${y}`;
    })
    .join("");
}
