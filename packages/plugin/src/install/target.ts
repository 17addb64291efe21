import type { HintKind } from "@backtrail/activity/hints";
import type { InstallResult } from "../schemas.js";

export type ClientResult = InstallResult["clients"][number];
export type Outcome = Omit<ClientResult, "client" | "title">;

/** What `install` gives to each client. */
export interface Installation {
  dryRun: boolean;
  /** The plugin's marketplace. */
  folder: string;
  hints: readonly HintKind[];
  /** The names of the variables that hold the embedder's and the vector store's keys. */
  variables: readonly string[];
}

/** A client that Backtrail can be added to. */
export interface Target {
  client: string;
  title: string;
  /** It takes the whole plugin, and not only the MCP server. */
  hasHooks: boolean;
  /** Why it cannot be worked on here, as a clause. Undefined when it can. */
  absence: string | undefined;
  install(installation: Installation): Promise<Outcome>;
  uninstall(dryRun: boolean): Promise<Outcome>;
}

export async function inTurn<Item, Result>(
  items: readonly Item[],
  act: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await act(item));
  return results;
}
