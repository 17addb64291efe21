import { useApi } from "../api/queries";
import { change, joinList, useAddress } from "../app/address";
import { Select } from "./controls";

/** Narrows a view to one project, through `fp` in the address. */
export function ProjectSelect({ isRequired = false }) {
  const projects = useApi("stats", {}).data?.projects ?? [];
  const names = [...new Set(projects.map(({ project }) => project))].filter(Boolean).sort();
  const options = [["", "All projects"] as const, ...names.map((name) => [joinList([name]), name] as const)];
  return (
    <Select
      label="Project"
      value={useAddress().fp}
      options={options.slice(isRequired ? 1 : 0)}
      onChange={(fp) => change({ fp })}
    />
  );
}
