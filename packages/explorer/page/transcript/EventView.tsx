import type { EventContext } from "@backtrail/memory";
import { useApi } from "../api/queries";
import { Link } from "../app/address";
import { dayAndClock, providerName, words } from "../kit/format";
import { Badge, Details, ProjectLabel, Title } from "../kit/labels";
import { Loaded } from "../kit/states";

/** An event that no transcript holds, such as a note or an imported commit. */
export function EventView({ target }: { target: string }) {
  return (
    <Loaded query={useApi("context", { ref: target })}>
      {(found) => <Event {...(found as EventContext)} />}
    </Loaded>
  );
}

function Event({ event }: EventContext) {
  const { type, summary, project, provider, timestamp, session_id, format_version, ...rest } = event;
  return (
    <article className="page event">
      <Title>{words(type)}</Title>
      <Details>
        <Badge>{words(type)}</Badge>
        {project && <ProjectLabel name={project} />}
        {provider && providerName(provider)}
        {dayAndClock(timestamp)}
        {session_id && <Link to={{ transcript: session_id }}>Open its session</Link>}
      </Details>
      <p className="plain">{summary}</p>
      <dl className="fields">
        {Object.entries(rest).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="plain">{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</dd>
          </div>
        ))}
      </dl>
    </article>
  );
}
