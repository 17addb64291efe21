import { useApi } from "../api/queries";
import { type Address, joinList, Link } from "../app/address";
import { ProjectLabel } from "../kit/labels";
import { PeriodSelect } from "../kit/PeriodSelect";
import { keptPeriod, NO_PERIOD, periodIn } from "../kit/period";
import { NoHistory, SessionRow } from "../kit/sessions";
import { Loaded } from "../kit/states";

/** What the search shows before anything is typed. */
export function Start({ address }: { address: Address }) {
  const period = periodIn(address);
  const hasPeriod = Boolean(period.since ?? period.before);
  return (
    <Loaded query={useApi("sessions", { limit: 12, ...period }, { keep: true })} reset={NO_PERIOD}>
      {(sessions) =>
        sessions.length === 0 && !hasPeriod ? (
          <NoHistory />
        ) : (
          <section className="start">
            <nav className="toolbar" aria-label="Recent projects">
              {[...new Set(sessions.flatMap(({ project }) => project || []))].map((project) => (
                <Link key={project} to={{ view: "project", fp: joinList([project]) }} className="pill">
                  <ProjectLabel name={project} />
                </Link>
              ))}
            </nav>
            <header className="toolbar">
              <h2 className="caption">Recent sessions</h2>
              <PeriodSelect address={address} />
              <Link to={{ view: "sessions", ...keptPeriod(address) }}>All sessions</Link>
            </header>
            {sessions.map((session) => (
              <SessionRow key={session.provider + session.sessionId} session={session} />
            ))}
            {sessions.length === 0 && <p className="quiet">No session was active in this period.</p>}
          </section>
        )
      }
    </Loaded>
  );
}
