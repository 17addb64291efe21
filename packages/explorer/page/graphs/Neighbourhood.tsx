import type { GraphNeighborsResult } from "@backtrail/memory";
import { useMemo } from "react";
import { useApi } from "../api/queries";
import { addressOf, addressOfQuote, Link } from "../app/address";
import { day, words } from "../kit/format";
import { Loaded } from "../kit/states";
import { Diagram } from "./Diagram";
import { Evidence } from "./Evidence";

const MOST_NODES = 7;
const COLOURS: Readonly<Record<string, string>> = {
  decision: "var(--series-3)",
  bugfix: "var(--series-1)",
  commit: "var(--series-2)",
};

/** These edges point back in time. Turned around, the whole graph reads from top to bottom. */
const FORWARDS: Readonly<Record<string, string>> = {
  supersedes: "superseded by",
  depends_on: "needed by",
  informed_by: "informed",
};

/** The nearest causes and effects of an observation. */
export function Neighbourhood({ of }: { of: string }) {
  return (
    <section className="neighbourhood">
      <Loaded query={useApi("graph/neighbors", { of })}>{(found) => <Graph {...found} />}</Loaded>
    </section>
  );
}

function Graph({ center, nodes: found, edges: links }: GraphNeighborsResult) {
  const { nodes, edges, isCut } = useMemo(() => {
    // Every step has a session, a project and files, so what is reached through those explains nothing.
    const reached = new Set([center?.key]);
    const linked = found.filter(({ key, observation, via }) => {
      if (!observation || (via && !reached.has(via.source) && !reached.has(via.target))) return false;
      reached.add(key);
      return true;
    });
    const shown = linked.slice(0, MOST_NODES);
    const keys = new Set(shown.map(({ key }) => key));
    return {
      isCut: linked.length > shown.length,
      nodes: shown
        .toSorted((a, b) => (a.observation?.timestamp ?? "").localeCompare(b.observation?.timestamp ?? ""))
        .map(({ key, label, ref, hop, observation }) => ({
          id: key,
          label,
          note: [observation?.type, day(observation?.timestamp), observation?.supersededBy && "superseded"]
            .filter(Boolean)
            .join(" · "),
          colour: COLOURS[observation?.type ?? ""] ?? "var(--series-0)",
          to: ref ? addressOfQuote(ref, observation?.type === "decision" ? label : "") : null,
          isCentre: hop === 0,
        })),
      edges: links
        .filter(({ source, target }) => keys.has(source) && keys.has(target))
        .map(({ source, target, type, confidence, evidence: { text, ref } }) => ({
          ...(FORWARDS[type] ? { from: target, to: source } : { from: source, to: target }),
          label: FORWARDS[type] ?? words(type),
          strength: confidence / 3,
          evidence: (
            <>
              {text} · confidence {confidence.toFixed(1)} · <Link to={addressOf(ref)}>See the evidence</Link>
            </>
          ),
        })),
    };
  }, [center, found, links]);
  if (edges.length === 0) return <p className="quiet">No other work is linked to this.</p>;
  return (
    <>
      <h2 className="caption">{isCut ? "Its closest causes and effects" : "Causes and effects"}</h2>
      <Evidence nodes={nodes} edges={edges} title="Evidence">
        {(litEdge) => (
          <Diagram
            label={`Causes and effects of ${center?.label}`}
            nodes={nodes}
            edges={edges}
            litEdge={litEdge}
            layout="stacked"
          />
        )}
      </Evidence>
    </>
  );
}
