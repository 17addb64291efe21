import { BacktrailError, formatWikiRef, parseRef, parseWikiRef, RECALL_START } from "@backtrail/schema";
import {
  findPage,
  OPERATIONS_FORMAT,
  type Page,
  pageTitle,
  pageType,
  queryPages,
  refsIn,
  writingInstructions,
} from "@backtrail/wiki";
import type { WikiAnswer, WikiInstructions, WikiPage, WikiPages } from "@backtrail/wiki/results";
import { projectFilter } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { Workspace } from "../../core/workspace.js";
import { rootOf } from "./open.js";
import { type WikiPagesOptions, type WikiQueryOptions, wikiQueryOptions } from "./options.js";
import { wikiToRead } from "./readable.js";

function describe(page: Page): WikiPages["pages"][number] {
  return { page: page.page, type: pageType(page.page), title: pageTitle(page) };
}

/** Tells whether some refs cite a session or an event of the projects asked for. Undefined when none is. */
function citesProject(workspace: Workspace, options: WikiPagesOptions) {
  const filter = projectFilter(workspace.settings, options);
  if (!filter.projects) return undefined;
  const ids = workspace.read(
    ({ snapshot }) =>
      new Set([
        ...snapshot.sessions.list({ ...filter, limit: Infinity }).map(({ sessionId }) => sessionId),
        ...snapshot.events.logged(filter).map(({ eventId }) => eventId),
      ]),
  );
  return (refs: readonly string[]) =>
    refs.map(parseRef).some((ref) => ref && ids.has(ref.type === "event" ? ref.eventId : ref.sessionId));
}

export async function listPages(workspace: Workspace, options: WikiPagesOptions): Promise<WikiPages> {
  const all = (await wikiToRead(workspace)).pages();
  const cites = citesProject(workspace, options);
  const pages = all.filter(({ markdown }) => cites?.(refsIn(markdown)) ?? true).map(describe);
  return { marker: RECALL_START, exists: all.length > 0, root: rootOf(workspace), pages };
}

export async function showPage(workspace: Workspace, name: string): Promise<WikiPage> {
  const { page: path = name.trim(), line = null } = parseWikiRef(name) ?? {};
  const pages = (await wikiToRead(workspace)).pages();
  const found = findPage(pages, path);
  if (!found) {
    const remedy =
      pages.length > 0
        ? "`backtrail wiki pages` lists them."
        : "There is no wiki yet: run `backtrail wiki build`.";
    throw new BacktrailError("page_not_found", `Page not found: ${path}. ${remedy}`);
  }
  const { page, markdown } = found;
  return {
    marker: RECALL_START,
    ...describe(found),
    ref: formatWikiRef({ page, line }),
    line,
    markdown,
    refs: refsIn(markdown),
  };
}

export async function query(
  workspace: Workspace,
  question: string,
  options: WikiQueryOptions,
): Promise<WikiAnswer> {
  const limit = options.limit ?? wikiQueryOptions.limit.default;
  const pages = (await wikiToRead(workspace)).pages();
  return {
    marker: RECALL_START,
    question,
    pages: pages.length,
    ...queryPages(pages, question, {
      also: listOf(options.also),
      cites: citesProject(workspace, options),
      limit,
    }),
  };
}

export async function instructions(workspace: Workspace): Promise<WikiInstructions> {
  const { text, isCustom } = writingInstructions(await wikiToRead(workspace));
  return { instructions: text, isCustom, format: OPERATIONS_FORMAT };
}
