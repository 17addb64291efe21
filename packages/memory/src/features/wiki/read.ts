import { BacktrailError, formatRef, parseRef, RECALL_START } from "@backtrail/schema";
import { expandHome } from "@backtrail/schema/log";
import {
  configuredDocuments,
  loadWikiConfig,
  paginate,
  type SourceEntry,
  type SourceName,
} from "@backtrail/wiki";
import type { WikiDigest } from "@backtrail/wiki/results";
import type { View, Workspace } from "../../core/workspace.js";
import { maskFor } from "./open.js";
import { type WikiReadOptions, wikiReadOptions } from "./options.js";
import { wikiToRead } from "./readable.js";
import { sessionName, TurnReader } from "./sessions.js";
import { cursorAfter, type IngestUnit, pendingTurns, resolveUnit } from "./units.js";

/** With its frame, a page stays below what the clients cut from a tool's output. */
const PAGE_CHARACTERS = 16_000;
const MOST_FILES = 20;

/** What there is to read, and the cursor that holds once everything up to a label has been read. */
interface Content {
  source: SourceName;
  entries: SourceEntry[];
  cursorBefore(label: string | undefined): string | null;
}

export async function read(
  workspace: Workspace,
  name: string,
  options: WikiReadOptions,
): Promise<WikiDigest> {
  const { settings } = workspace;
  const page = options.page ?? wikiReadOptions.page.default;
  const documents = configuredDocuments(settings, await loadWikiConfig(settings));
  const cursors = (await wikiToRead(workspace)).cursors();
  return workspace.read((view) => {
    const unit = resolveUnit(view, documents, expandHome(name, settings.env));
    const { source, entries, cursorBefore } = contentOf(
      view,
      unit,
      options.all ? undefined : cursors.get(unit.name),
    );
    const pages = paginate(entries, PAGE_CHARACTERS);
    const shown = pages[page - 1];
    if (!shown)
      throw new BacktrailError(
        "invalid_argument",
        (named) => `${named("page")} must be from 1 to ${pages.length}, not ${page}.`,
      );
    return {
      marker: RECALL_START,
      unit: unit.name,
      project: "",
      ...source,
      page,
      pages: pages.length,
      cursor: cursorBefore(pages[page]?.[0]?.label),
      references: "document" in unit ? unit.document.references.slice(0, 50).map(maskFor(settings)) : [],
      entries: shown.map(({ ref, date, label, role, text, files = [], commits = [] }) => {
        return { ref, shortRef: shortened(view, ref), date, label, role, text, files, commits };
      }),
    };
  });
}

function contentOf(view: View, unit: IngestUnit, cursor: string | undefined): Content {
  if ("document" in unit) {
    const { kind, id, date, title, entries, cursor: end } = unit.document;
    const mask = maskFor(view.settings);
    const isDone = cursor === end;
    // Findings come before the rest of the document.
    const ordered = isDone
      ? []
      : entries.toSorted((a, b) => Number(b.role === "finding") - Number(a.role === "finding"));
    return {
      source: { kind, id, date, title: mask(title) },
      entries: ordered.map((entry) => ({ ...entry, label: mask(entry.label), text: mask(entry.text) })),
      cursorBefore: (label) => (label === undefined && !isDone ? end : null),
    };
  }
  const turns = pendingTurns(view, unit.session, cursor);
  const reader = new TurnReader(view, unit.session);
  return {
    source: sessionName(view.settings, unit.session),
    entries: turns
      .flatMap((turn) => reader.entries(turn))
      .map((entry) => ({
        ...entry,
        files: entry.files?.slice(0, MOST_FILES),
        commits: entry.commits?.slice(0, MOST_FILES),
      })),
    cursorBefore(label) {
      const last =
        label === undefined
          ? turns.at(-1)
          : turns[turns.findIndex(({ number }) => label === `turn ${number}`) - 1];
      return last ? cursorAfter(view, last) : null;
    },
  };
}

function shortened({ snapshot }: View, text: string): string {
  const ref = parseRef(text);
  if (ref?.type !== "session") return text;
  return formatRef({ ...ref, sessionId: snapshot.sessions.shortId(ref.sessionId), anchor: null });
}
