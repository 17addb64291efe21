import { useApi } from "../api/queries";
import { Link } from "../app/address";
import { NoHistory, SessionRow } from "../kit/sessions";
import { Loaded } from "../kit/states";

/** What the search shows before anything is typed. */
export function Start() {
  return (
    <Loaded query={useApi("sessions", { limit: 12 })}>
      {(sessions) =>
        sessions.length === 0 ? (
          <NoHistory />
        ) : (
          <section className="start">
            <header className="spread">
              <h2 className="caption">Recent sessions</h2>
              <Link to={{ view: "sessions" }}>All sessions</Link>
            </header>
            {sessions.map((session) => (
              <SessionRow key={session.provider + session.sessionId} session={session} />
            ))}
          </section>
        )
      }
    </Loaded>
  );
}
