import { useAddress } from "../app/address";
import { Tabs } from "../kit/controls";
import { Title } from "../kit/labels";
import { Causes } from "./Causes";
import { Forks } from "./Forks";
import { Maneuvers } from "./Maneuvers";
import { Projects } from "./Projects";
import "./graphs.css";

const GRAPHS = [
  { view: "projects", label: "Projects", Graph: Projects },
  { view: "maneuvers", label: "Maneuvers", Graph: Maneuvers },
  { view: "forks", label: "Forks", Graph: Forks },
  { view: "causes", label: "Causes", Graph: Causes },
] as const;

export default function GraphsView() {
  const address = useAddress();
  const { Graph, label: title } = GRAPHS.find(({ view }) => view === address.view) ?? GRAPHS[0];
  return (
    <div className="page graphs">
      <Title>{title}</Title>
      <div className="toolbar">
        <Tabs
          label="Graphs"
          tabs={GRAPHS.map(({ view, label }) => ({ label, to: { view }, isCurrent: view === address.view }))}
        />
      </div>
      <Graph of={address.of} />
    </div>
  );
}
