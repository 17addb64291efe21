import type { GraphNeighborsResult, GraphNode } from "@backtrail/memory";
import { Search, Waypoints } from "lucide-react";
import { useMemo } from "react";
import { useApi } from "../api/queries";
import { addressOf, change, Link } from "../app/address";
import { day, words } from "../kit/format";
import { Badge, Details, ProjectLabel } from "../kit/labels";
import { NoHistory } from "../kit/sessions";
import { Empty, Loaded } from "../kit/states";
import { Diagram } from "./Diagram";
import { Evidence } from "./Evidence";
import { FIRST_BUILD } from "./waiting";

const COLOURS: Readonly<Record<string, string>> = {
  decision: "var(--series-3)",
  bugfix: "var(--series-1)",
  commit: "var(--series-2)",
  file: "var(--quiet)",
};

/** These edges point back in time. Turned around, the whole graph reads from left to right. */
const FORWARDS: Readonly<Record<string, string>> = {
  supersedes: "superseded by",
  depends_on: "needed by",
  informed_by: "informed",
  continues: "continued by",
};

export function Causes({ of }: { of?: string }) {
  const neighbours = useApi("graph/neighbors", { of: of ?? "" }, { enabled: Boolean(of) });
  return (
    <>
      <search>
        <label className="field">
          <Search />
          <input
            key={of}
            type="search"
            aria-label="A file, commit or ref"
            placeholder="A file, commit or ref, then Enter"
            defaultValue={of}
            onKeyDown={({ key, currentTarget }) =>
              key === "Enter" && change({ of: currentTarget.value.trim() })
            }
          />
        </label>
      </search>
      {of ? (
        <Loaded note={FIRST_BUILD} query={neighbours}>
          {(found) => <Neighbourhood {...found} />}
        </Loaded>
      ) : (
        <LatestWork />
      )}
    </>
  );
}

function LatestWork() {
  return (
    <Loaded note={FIRST_BUILD} query={useApi("graph/search", {})}>
      {({ projects }) => {
        const latest = projects
          .flatMap(({ observations }) => observations)
          .sort((a, b) => b.timestamp.localeCompare(a.timestamp));
        if (latest.length === 0) return <NoHistory />;
        return (
          <>
            <h2 className="caption">Or start from recent work</h2>
            {latest.map(({ id, title, type, project, timestamp, filesModified }) => (
              <Link key={id} to={{ view: "causes", of: id }} className="row session-row" data-item>
                <strong className="one-line">{title}</strong>
                <Details>
                  <ProjectLabel name={project} />
                  {day(timestamp)}
                  <Badge>{type}</Badge>
                  {filesModified.slice(0, 3).join(", ")}
                </Details>
              </Link>
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

/** Every step has a session, a project and concepts, so their edges would crowd out the ones that explain something. */
const isShown = ({ type, hop }: GraphNode) => hop === 0 || type === "observation" || type === "file";

function Neighbourhood({ target, center, nodes: found, edges: links }: GraphNeighborsResult) {
  const { nodes, edges } = useMemo(() => {
    const keys = new Set(found.filter(isShown).map(({ key }) => key));
    const shown = links.filter(({ source, target }) => keys.has(source) && keys.has(target));
    const joined = new Set(shown.flatMap(({ source, target }) => [source, target]));
    return {
      nodes: found
        .filter(({ key, hop }) => hop === 0 || joined.has(key))
        .map(({ key, type, label, ref, hop, observation }) => ({
          id: key,
          label,
          note: [
            observation?.type ?? type,
            day(observation?.timestamp),
            observation?.supersededBy && "superseded",
          ]
            .filter(Boolean)
            .join(" · "),
          colour: COLOURS[observation?.type ?? type] ?? "var(--series-0)",
          to: ref ? addressOf(ref) : null,
          isCentre: hop === 0,
        })),
      edges: shown.map(({ source, target, type, confidence, evidence: { text, ref } }) => ({
        ...(FORWARDS[type] ? { from: target, to: source } : { from: source, to: target }),
        label: FORWARDS[type] ?? words(type),
        strength: type === "touches" ? 0 : confidence / 3,
        isDashed: type === "touches",
        evidence: (
          <>
            {text} · confidence {confidence.toFixed(1)} · <Link to={addressOf(ref)}>See the turn</Link>
          </>
        ),
      })),
    };
  }, [found, links]);
  if (!center) {
    return (
      <Empty icon={Waypoints} title="Nothing is linked to this">
        History holds no work on {target}. A turn that only talks has no place in this graph.
      </Empty>
    );
  }
  return (
    <Evidence nodes={nodes} edges={edges} title="Evidence">
      {(litEdge) => (
        <Diagram
          label={`Causes and effects of ${center.label}`}
          nodes={nodes}
          edges={edges}
          litEdge={litEdge}
          isDirected
        />
      )}
    </Evidence>
  );
}
