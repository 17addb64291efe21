import { useApi } from "../api/queries";
import { change, splitList, useAddress } from "../app/address";
import { Select, Tabs } from "../kit/controls";
import { Title } from "../kit/labels";
import { PeriodSelect } from "../kit/PeriodSelect";
import { ProjectSelect } from "../kit/ProjectSelect";
import { keptPeriod } from "../kit/period";
import { NoHistory } from "../kit/sessions";
import { Loaded } from "../kit/states";
import { EVENT_GROUPS, EventFeed, SessionFeed } from "./feeds";
import { Gantt } from "./Gantt";
import "./timeline.css";

const VIEWS = { chronological: "Events", sessions: "Sessions", concurrent: "Lanes" };

export default function TimelineView() {
  const address = useAddress();
  const { view, fp, ft } = address;
  const project = splitList(fp);
  const tabs = Object.entries(VIEWS).map(([name, label]) => ({
    label,
    to: { view: name, fp, ...keptPeriod(address) },
    isCurrent: name === view,
  }));
  const newest = useApi("sessions", { limit: 1, ...(fp && { project }) }, { enabled: view === "concurrent" });
  return (
    <div className="page">
      <Title>Timeline</Title>
      <div className="toolbar">
        <Tabs label="Timelines" tabs={tabs} />
        {view === "chronological" && (
          <Select label="Event type" value={ft} options={EVENT_GROUPS} onChange={(ft) => change({ ft })} />
        )}
        <ProjectSelect />
        {view !== "concurrent" && <PeriodSelect address={address} />}
      </div>
      {view === "chronological" && <EventFeed address={address} />}
      {view === "sessions" && <SessionFeed address={address} />}
      {view === "concurrent" && (
        <Loaded query={newest}>
          {([session]) =>
            session ? (
              <Gantt address={address} latest={Date.parse(session.lastMessageAt) || session.mtime} />
            ) : (
              <NoHistory />
            )
          }
        </Loaded>
      )}
    </div>
  );
}
