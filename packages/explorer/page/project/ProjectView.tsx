import { useEffect } from "react";
import { useApi } from "../api/queries";
import { change, joinList, Link, splitList, useAddress } from "../app/address";
import { ProjectLabel, Title } from "../kit/labels";
import { ProjectSelect } from "../kit/ProjectSelect";
import { NoHistory } from "../kit/sessions";
import { Loaded } from "../kit/states";
import { Commits, PullRequests } from "./deliveries";
import { Failures, Routines } from "./habits";
import { Live, Stop } from "./present";
import { Decisions, Rules } from "./rulings";
import "./project.css";

/** The page of the project in `fp`, or else of the one that was worked on last. */
export default function ProjectView() {
  const [named] = splitList(useAddress().fp);
  const latest = useApi("sessions", { limit: 1, automated: "exclude" }, { enabled: !named });
  if (named) return <Project key={named} project={named} />;
  return (
    <Loaded query={latest}>
      {([session]) => (session ? <Pinned project={session.project} /> : <NoHistory />)}
    </Loaded>
  );
}

/** Names the project in the address, so that new work elsewhere does not turn the page under its reader. */
function Pinned({ project }: { project: string }) {
  useEffect(() => change({ fp: joinList([project]) }, { replace: true }), [project]);
  return <Project project={project} />;
}

function Project({ project }: { project: string }) {
  const fp = joinList([project]);
  return (
    <div className="page project-page">
      <Title>{project}</Title>
      <header className="toolbar">
        <h2>
          <ProjectLabel name={project} />
        </h2>
        <Link to={{ view: "sessions", fp }}>Sessions</Link>
        <Link to={{ view: "causes", fp }}>Causes</Link>
        <Link to={{ view: "overview", fp }}>Tokens</Link>
        <ProjectSelect isRequired />
      </header>
      <Live project={project} />
      <Stop project={project} />
      <div className="columns">
        <div>
          <Rules project={project} />
          <Decisions project={project} />
        </div>
        <div>
          <Failures project={project} />
          <Routines project={project} />
          <Commits project={project} />
          <PullRequests project={project} />
        </div>
      </div>
    </div>
  );
}
