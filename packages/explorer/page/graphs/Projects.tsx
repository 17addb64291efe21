import type { CooccurrenceGraph } from "@backtrail/memory";
import { useMemo, useState } from "react";
import { useApi } from "../api/queries";
import { joinList, Link } from "../app/address";
import { counted } from "../kit/format";
import { colourOf, ProjectLabel } from "../kit/labels";
import { NoHistory } from "../kit/sessions";
import { Loaded } from "../kit/states";
import { Diagram } from "./Diagram";
import { LatestSession } from "./LatestSession";
import { FIRST_BUILD } from "./waiting";

/** Among more projects than this, those without a line would hide the others. */
const FEW_PROJECTS = 12;
const MOST_PROJECTS = 40;
const MOST_EDGES = 80;

export function Projects({ of }: { of?: string }) {
  return of ? <LatestSession project={of} /> : <AllProjects />;
}

function AllProjects() {
  return (
    <Loaded note={FIRST_BUILD} query={useApi("cooccurrence", {})}>
      {({ projects }) => (projects.nodes.length > 0 ? <Network {...projects} /> : <NoHistory />)}
    </Loaded>
  );
}

function Network({ nodes: projects, edges: pairs }: CooccurrenceGraph["projects"]) {
  const [lit, setLit] = useState<number | null>(null);
  const { nodes, edges, shown } = useMemo(() => {
    const linked = new Set(pairs.flatMap(({ a, b }) => [a, b]));
    const busiest = projects
      .filter(({ id }) => projects.length <= FEW_PROJECTS || linked.size === 0 || linked.has(id))
      .sort((a, b) => b.df_days - a.df_days)
      .slice(0, MOST_PROJECTS);
    const ids = new Set(busiest.map(({ id }) => id));
    const shown = pairs
      .filter(({ a, b }) => ids.has(a) && ids.has(b))
      .sort((a, b) => b.llr - a.llr)
      .slice(0, MOST_EDGES);
    return {
      shown,
      nodes: busiest.map(({ id, df_days }) => ({
        id,
        label: id,
        note: counted(df_days, "day"),
        colour: colourOf(id),
        to: { view: "projects", of: id },
      })),
      edges: shown.map(({ a, b, k, llr, stable }) => ({
        from: a,
        to: b,
        label: counted(k, "shared day"),
        strength: llr / (shown[0]?.llr || 1),
        isDashed: !stable,
      })),
    };
  }, [projects, pairs]);

  return (
    <>
      <p className="lead">
        A line joins projects that you work on during the same days more often than chance would have it. A
        day counts if it has a turn or an event, such as a commit. Dashed lines rest on few days. A project
        opens its latest session.
        {nodes.length < projects.length && ` ${nodes.length} of ${projects.length} projects are shown.`}
      </p>
      <Diagram
        label="Projects that are worked on together"
        nodes={nodes}
        edges={edges}
        litEdge={lit}
        layout="clustered"
      />
      {shown.length === 0 ? (
        <p className="quiet">No two projects share enough days yet.</p>
      ) : (
        <table className="numbers">
          <thead>
            <tr>
              <th>Worked on together</th>
              <th>Shared days</th>
              <th>By chance</th>
              <th title="Log-likelihood ratio">G²</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ a, b, k, expected, llr }, position) => (
              <tr
                key={`${a} ${b}`}
                onPointerEnter={() => setLit(position)}
                onPointerLeave={() => setLit(null)}
              >
                <td className="pair">
                  {[a, b].map((name) => (
                    <Link key={name} to={{ view: "project", fp: joinList([name]) }}>
                      <ProjectLabel name={name} />
                    </Link>
                  ))}
                </td>
                <td>{k}</td>
                <td>{expected.toFixed(1)}</td>
                <td>{llr.toFixed(1)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
