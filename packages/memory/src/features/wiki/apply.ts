import { BacktrailError, RECALL_START } from "@backtrail/schema";
import { expandHome } from "@backtrail/schema/log";
import { applyOperations, configuredDocuments, loadWikiConfig } from "@backtrail/wiki";
import type { WikiApplyResult } from "@backtrail/wiki/results";
import type { View, Workspace } from "../../core/workspace.js";
import { writeAndIndex } from "./index-pages.js";
import { gatherPages } from "./move.js";
import { rootOf } from "./open.js";
import type { WikiWriteOptions } from "./options.js";
import { resolverFor } from "./resolver.js";
import { type IngestUnit, parseCursor, resolveUnit } from "./units.js";

export async function apply(
  workspace: Workspace,
  given: unknown,
  { dryRun = false }: WikiWriteOptions,
): Promise<WikiApplyResult> {
  const { settings } = workspace;
  const batch = typeof given === "string" ? parsed(given) : given;
  const { unit: name, cursor } = (batch ?? {}) as { unit?: unknown; cursor?: unknown };
  const documents = configuredDocuments(settings, await loadWikiConfig(settings));
  if (!dryRun) await gatherPages(workspace);
  const root = rootOf(workspace);
  return writeAndIndex(workspace, (wiki) =>
    workspace.read((view) => {
      // `applyOperations` refuses a unit or a cursor of any other type.
      const isNamed = typeof name === "string" && name !== "" && typeof cursor === "string";
      const unit = isNamed ? resolveUnit(view, documents, expandHome(name, settings.env)) : undefined;
      const position = unit && {
        unit: unit.name,
        cursor: checked(view, unit, String(cursor), wiki.cursors().get(unit.name)),
      };
      const resolve = resolverFor(
        view,
        unit && "document" in unit
          ? [unit.document, ...documents.filter(({ path }) => path !== unit.name)]
          : documents,
      );
      const result = applyOperations(wiki, position ? { ...(batch as object), ...position } : batch, {
        resolve,
        dryRun,
      });
      return { marker: RECALL_START, root, dryRun, ...result, unit: unit?.name ?? null };
    }),
  );
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\ufeff/, ""));
  } catch (cause) {
    const reason = json.trim() ? (cause as Error).message : "the input is empty";
    const message = `The operations are not JSON (${reason}). \`backtrail wiki instructions\` shows their format.`;
    throw new BacktrailError("invalid_operations", message, { cause });
  }
}

/** A cursor cannot pass what exists, and never moves back. */
function checked({ snapshot }: View, unit: IngestUnit, cursor: string, stored: string | undefined): string {
  const refuse = (cause: string) =>
    new BacktrailError(
      "invalid_operations",
      `Nothing was written: ${cause}. Read the unit again, and use the cursor of its digest.`,
    );
  if ("document" in unit) {
    if (cursor === unit.document.cursor) return cursor;
    throw refuse(`${unit.name} has changed since it was read, or the cursor is not its own`);
  }
  const [next, last] = [parseCursor(cursor), parseCursor(stored)];
  const [turn] = next ? snapshot.turns.turns(unit.session.id, null, next.turn) : [];
  if (!next || !turn || next.parts > snapshot.turns.parts(turn).length)
    throw refuse(`${JSON.stringify(cursor)} is no cursor of ${unit.name}`);
  return stored && last && (last.turn - next.turn || last.parts - next.parts) > 0 ? stored : cursor;
}
