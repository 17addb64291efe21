import { type ReactNode, useState } from "react";
import { Link } from "../app/address";
import { Badge } from "../kit/labels";
import type { DiagramEdge, DiagramNode } from "./Diagram";

interface Props {
  title: string;
  nodes: DiagramNode[];
  edges: (DiagramEdge & { evidence: ReactNode })[];
  /** The diagram, given the edge that the reader is on. */
  children(litEdge: number | null): ReactNode;
}

/** Each edge of a diagram in words, with why it is there. */
export function Evidence({ title, nodes, edges, children }: Props) {
  const [lit, setLit] = useState<number | null>(null);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const named = (id: string) => {
    const { label, to } = byId.get(id) ?? {};
    return to ? (
      <Link to={to} className="one-line" title={label}>
        {label}
      </Link>
    ) : (
      label
    );
  };
  return (
    <>
      {children(lit)}
      {edges.length > 0 && <h2 className="caption">{title}</h2>}
      <ul className="evidence" onPointerLeave={() => setLit(null)}>
        {edges.map(({ from, to, label, evidence }, position) => (
          <li
            key={`${from} ${label} ${to}`}
            onPointerEnter={() => setLit(position)}
            onFocus={() => setLit(position)}
          >
            <p>
              {named(from)} <Badge>{label}</Badge> {named(to)}
            </p>
            <span className="quiet">{evidence}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
