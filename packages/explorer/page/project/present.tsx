import { useApi } from "../api/queries";
import { addressOf, Link } from "../app/address";
import { clock, day, dayAndClock, providerName, titleOf } from "../kit/format";
import { Badge, Details } from "../kit/labels";
import { Loaded } from "../kit/states";
import { plainProse } from "../search/snippet";
import { Item, type OfProject, Section } from "./Section";

export function Live({ project }: OfProject) {
  const query = useApi("standup", { project });
  if (query.data?.live.length === 0 || query.isPending) return null;
  return (
    <Section title="Live sessions" query={query} none="">
      {({ live }) =>
        live.map((session) => (
          <Item
            key={session.sessionId}
            to={addressOf(session.ref)}
            text={titleOf(session)}
            note={plainProse(session.prompt)}
          >
            {session.isWorking ? (
              <Badge tone="good">working</Badge>
            ) : (
              <Badge tone="warn">waits for you</Badge>
            )}
            {providerName(session.provider)}
            {session.branch}
            {clock(session.timestamp)}
          </Item>
        ))
      }
    </Section>
  );
}

export function Stop({ project }: OfProject) {
  return (
    <section aria-label="Where work stopped" className="stop">
      <h3>Where work stopped</h3>
      <Loaded query={useApi("focus", { project })}>
        {({ stopped, wrapup, openThreads, openInvestigations }) => {
          const notes = [
            ...(wrapup ? [{ ...wrapup, kind: "wrap-up" }] : []),
            ...openThreads.map((thread) => ({ ...thread, kind: "open thread" })),
            ...openInvestigations.map((each) => ({
              ...each,
              text: each.symptom,
              kind: "open investigation",
            })),
          ];
          return (
            <>
              {stopped ? (
                <Link to={addressOf(stopped.ref)} className="row" data-item>
                  <strong className="one-line">{titleOf(stopped)}</strong>
                  <Details>
                    {dayAndClock(stopped.timestamp)}
                    {providerName(stopped.provider)}
                    {stopped.branch}
                  </Details>
                  <span className="clamped">
                    <b>Asked:</b> {plainProse(stopped.prompt)}
                  </span>
                  <span className="note clamped">
                    {stopped.reply ? (
                      <>
                        <b>
                          {stopped.replyTo ? `Last answer, to “${stopped.replyTo.slice(0, 80)}”:` : "Answer:"}
                        </b>{" "}
                        {plainProse(stopped.reply)}
                      </>
                    ) : (
                      "It has no answer yet."
                    )}
                  </span>
                </Link>
              ) : (
                <p className="quiet">History has no session of a person in {project}.</p>
              )}
              <ul>
                {notes.map(({ kind, text, timestamp, ref }) => (
                  <Item key={kind + text} to={addressOf(ref)} text={text}>
                    <Badge>{kind}</Badge>
                    {day(timestamp)}
                  </Item>
                ))}
              </ul>
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
