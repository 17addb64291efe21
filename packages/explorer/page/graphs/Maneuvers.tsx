import type { CooccurrenceGraph } from "@backtrail/memory";
import { Route } from "lucide-react";
import { useApi } from "../api/queries";
import { joinList, Link } from "../app/address";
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

function ManeuverMap({ signals, uses, composition, transfer }: CooccurrenceGraph["maneuvers"]) {
  const columns = signals.toSorted((a, b) => b.df_sessions - a.df_sessions).map(({ id }) => id);
  const rows = [...Map.groupBy(uses, ({ project }) => project)].sort(([, a], [, b]) => b.length - a.length);
  const most = uses.reduce((highest, { sessions }) => Math.max(highest, sessions), 1);
  return (
    <>
      <p className="lead">
        Which project runs which kind of command. A cell counts sessions, and opens the latest.
      </p>
      <div className="matrix" data-roomy={columns.length <= 11}>
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((signal) => (
                <th key={signal} scope="col">
                  <span>{signal}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([project, own]) => (
              <tr key={project}>
                <th scope="row">
                  <ProjectLabel name={project} />
                </th>
                {columns.map((signal) => {
                  const use = own.find((each) => each.signal === signal);
                  const name = `${signal} in ${project}: ${counted(use?.sessions ?? 0, "session")}`;
                  return (
                    <td key={signal}>
                      {use && (
                        <Link
                          to={
                            use.sessionId
                              ? { transcript: use.sessionId }
                              : { view: "chronological", fp: joinList([project]) }
                          }
                          style={{
                            background: `color-mix(in srgb, var(--accent) ${14 + (use.sessions / most) * 26}%, var(--page))`,
                          }}
                          title={name}
                          aria-label={name}
                          data-item
                        >
                          {use.sessions}
                        </Link>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="columns">
        <Pairs title="Maneuvers that go together" unit="Sessions" pairs={composition} />
        <Pairs title="Projects that work alike" unit="Shared maneuvers" pairs={transfer} />
      </div>
    </>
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
