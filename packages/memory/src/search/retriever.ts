import type { Selection, Tally } from "@backtrail/store";
import type { View, Workspace } from "../core/workspace.js";
import type { OwnedHit } from "./hits.js";
import type { Request } from "./request.js";
import type { SearchResult } from "./schemas.js";

/** What one way of searching has found. */
export interface Retrieval extends Pick<SearchResult, "confidence" | "excluded" | "missingWords"> {
  /** What was searched, if not the query as it was given. */
  query?: string;
  hits: OwnedHit[];
  /** All hits, on this page or not. */
  tally: Tally;
  /** How many of them were found in each way. */
  sources: Readonly<Record<string, number>>;
  coverage: Pick<SearchResult["coverage"], "hiddenByFilters" | "estimated" | "vectors" | "notices">;
}

/** A way of searching. A view of the index cannot wait, so it does its waiting first and then gives the rest of its work. */
export type Retriever = (
  workspace: Workspace,
  request: Request,
) => Promise<(view: View, selection: Selection) => Retrieval>;

export type Retrievers = Readonly<Record<"keyword" | "semantic" | "scan", Retriever>>;
