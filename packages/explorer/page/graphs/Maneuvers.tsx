import type { CooccurrenceGraph } from "@backtrail/memory";
import { Route } from "lucide-react";
import { useApi } from "../api/queries";
import { addressOf, joinList, Link } from "../app/address";
import { counted } from "../kit/format";
import { ProjectLabel } from "../kit/labels";
import { Empty, Loaded } from "../kit/states";
import { FIRST_BUILD } from "./waiting";

const MOST_PAIRS = 12;

export function Maneuvers() {
  return (
    <Loaded note={FIRST_BUILD} query={useApi("cooccurrence", {})}>
      {({ maneuvers }) =>
        maneuvers.uses.length > 0 ? (
          <ManeuverMap {...maneuvers} />
        ) : (
          <Empty icon={Route} title="No maneuvers yet">
            A maneuver is a command that deploys, releases, migrates or the like. None has been run in this
            history.
          </Empty>
        )
      }
    </Loaded>
  );
}

type Uses = CooccurrenceGraph["maneuvers"]["uses"];

function ManeuverMap({ uses, composition, transfer }: CooccurrenceGraph["maneuvers"]) {
  const rows = [...Map.groupBy(uses, ({ project }) => project)].sort(([, a], [, b]) => b.length - a.length);
  const most = uses.reduce((highest, { sessions }) => Math.max(highest, sessions), 1);
  return (
    <>
      <p className="lead">
        Which project runs which kind of command. A cell counts sessions, and shows and opens the last command
        that succeeded.
      </p>
      {rows.map(([project, own]) => (
        <ProjectRow key={project} project={project} uses={own} most={most} />
      ))}
      <div className="columns">
        <Pairs title="Maneuvers that go together" unit="Sessions" pairs={composition} />
        <Pairs title="Projects that work alike" unit="Shared maneuvers" pairs={transfer} />
      </div>
    </>
  );
}

/** @param most - The highest count of any project, which has the strongest colour. */
function ProjectRow({ project, uses, most }: { project: string; uses: Uses; most: number }) {
  const query = useApi("maneuvers", { project });
  return (
    <section className="maneuvers">
      <h2>
        <Link to={{ view: "project", fp: joinList([project]) }}>
          <ProjectLabel name={project} />
        </Link>
      </h2>
      <div>
        <Loaded query={query}>
          {({ signals }) =>
            uses.map(({ signal, sessions, sessionId }) => {
              const run = signals.find((each) => each.signal === signal)?.commands[0];
              const ref = run?.ref ?? sessionId;
              return (
                <Link
                  key={signal}
                  to={ref ? addressOf(ref) : { view: "chronological", fp: joinList([project]) }}
                  className="cell"
                  style={{
                    background: `color-mix(in srgb, var(--accent) ${4 + (sessions / most) * 20}%, var(--page))`,
                  }}
                  title={run?.command}
                  data-item
                >
                  <span className="spread">
                    <b>{signal}</b> {counted(sessions, "session")}
                  </span>
                  {run ? (
                    <code className="clamped">{run.calls.join("; ") || run.command}</code>
                  ) : (
                    "No command is known to have succeeded"
                  )}
                </Link>
              );
            })
          }
        </Loaded>
      </div>
    </section>
  );
}

function Pairs({
  title,
  unit,
  pairs,
}: {
  title: string;
  unit: string;
  pairs: CooccurrenceGraph["maneuvers"]["transfer"];
}) {
  if (pairs.length === 0) return null;
  return (
    <table className="numbers">
      <thead>
        <tr>
          <th>{title}</th>
          <th>{unit}</th>
        </tr>
      </thead>
      <tbody>
        {pairs.slice(0, MOST_PAIRS).map(({ a, b, k }) => (
          <tr key={`${a} ${b}`}>
            <td>
              {a} and {b}
            </td>
            <td>{k}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
