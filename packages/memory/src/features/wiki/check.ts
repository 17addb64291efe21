import { basename } from "node:path";
import { RECALL_START } from "@backtrail/schema";
import { checkWiki, configuredDocuments, documentAt, loadWikiConfig, type SourceKey } from "@backtrail/wiki";
import type { WikiCheckResult } from "@backtrail/wiki/results";
import type { Workspace } from "../../core/workspace.js";
import { rootOf } from "./open.js";
import { wikiToRead } from "./readable.js";
import { resolverFor } from "./resolver.js";

export async function check(workspace: Workspace): Promise<WikiCheckResult> {
  const { settings } = workspace;
  const config = await loadWikiConfig(settings);
  const wiki = await wikiToRead(workspace);
  const warnings: string[] = [];
  const configured = configuredDocuments(settings, config, warnings);
  const ingested = [...wiki.cursors().keys()].filter((unit) => /[/\\]/.test(unit));
  const documents = [
    ...new Set([...configured, ...ingested.flatMap((path) => documentAt(configured, path) ?? [])]),
  ];
  // Pages imported from ephemeris cite a whole folder of Markdown, by the folder's name.
  const ids = new Set([
    ...documents.map(({ id }) => id),
    ...config.sources.map(({ root }) => basename(root)),
  ]);
  return workspace.read((view) => {
    const { sessions, turns } = view.snapshot;
    const hasSource = ({ id }: SourceKey) =>
      ids.has(id) ||
      (id.length >= 8 ? sessions.find(id).length > 0 : sessions.byId(id) !== undefined) ||
      turns.partOfEvent(id) !== undefined;
    const result = checkWiki(wiki, { resolve: resolverFor(view, documents), hasSource });
    return { marker: RECALL_START, root: rootOf(workspace), ...result, warnings };
  });
}
