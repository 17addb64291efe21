import type { ProjectionPlace } from "@backtrail/store/projections";
import type { Workspace } from "../../../core/workspace.js";
import { besideIndex } from "../../../read/digests/location.js";

export function graphPlace(workspace: Workspace): ProjectionPlace {
  return besideIndex(workspace, "graph.db");
}
