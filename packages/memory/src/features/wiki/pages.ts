import { BacktrailError, formatWikiRef, parseWikiRef, RECALL_START } from "@backtrail/schema";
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
import { listOf } from "../../core/options/values.js";
import type { Workspace } from "../../core/workspace.js";
import { rootOf } from "./open.js";
import { type WikiQueryOptions, wikiQueryOptions } from "./options.js";
import { wikiToRead } from "./readable.js";

function describe(page: Page): WikiPages["pages"][number] {
  return { page: page.page, type: pageType(page.page), title: pageTitle(page) };
}

export async function listPages(workspace: Workspace): Promise<WikiPages> {
  const pages = (await wikiToRead(workspace)).pages().map(describe);
  return { marker: RECALL_START, exists: pages.length > 0, root: rootOf(workspace), pages };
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
    ...queryPages(pages, question, { also: listOf(options.also), limit }),
  };
}

export async function instructions(workspace: Workspace): Promise<WikiInstructions> {
  const { text, isCustom } = writingInstructions(await wikiToRead(workspace));
  return { instructions: text, isCustom, format: OPERATIONS_FORMAT };
}
