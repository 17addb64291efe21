import type { SessionInfo } from "@backtrail/memory";
import { Footprints } from "lucide-react";
import { type Address, Link } from "../app/address";
import { counted, dayAndClock, providerName, titleOf } from "./format";
import { Badge, Details, ProjectLabel } from "./labels";
import { Empty } from "./states";

interface Props {
  session: SessionInfo;
  time?: typeof dayAndClock;
  to?: Address;
}

export function SessionRow({ session, time = dayAndClock, to = { transcript: session.sessionId } }: Props) {
  return (
    <Link to={to} className="row session-row" data-item>
      <span className="spread">
        <strong className="one-line">{titleOf(session)}</strong>
        <time className="quiet">{time(session.lastMessageAt)}</time>
      </span>
      <Details>
        <ProjectLabel name={session.project} />
        {providerName(session.provider)}
        {counted(session.turnCount, "turn")}
        {session.gitBranch}
        {session.parentSessionId && "fork"}
        {session.state === "active" && <Badge tone="good">working</Badge>}
        {session.state === "archived" && <Badge>archived</Badge>}
        {session.tags.map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </Details>
    </Link>
  );
}

export function NoHistory() {
  return (
    <Empty icon={Footprints} title="No history yet">
      Backtrail found no sessions of any coding agent. Start one and it appears here, or look around with{" "}
      <code>backtrail explore --demo</code>.
    </Empty>
  );
}
