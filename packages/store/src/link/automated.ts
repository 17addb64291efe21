import { isAutomated } from "@backtrail/activity";
import { actionTypesIn } from "../events/selection.js";
import type { Database } from "../sqlite/database.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import type { Member } from "./member.js";

/** Records whether a program ran the session: in its row for filters, and among its figures for ranking. */
export function markAutomated(database: Database, sizes: SessionSizes, { id, facts }: Member): void {
  const promptScores = database.column<number>(
    "SELECT automation AS value FROM turns WHERE session = ? AND agent = '' AND automation NOT NULL ORDER BY number",
    id,
  );
  const changes = `SELECT 1 FROM actions WHERE session = ? AND ${actionTypesIn(["tool_file_edit", "git_commit"])}`;
  const automated = Number(
    Boolean(promptScores[0]) &&
      isAutomated({
        promptScores,
        isHeadless: facts.isHeadless ?? false,
        usedTools: sizes.get(id, Size.toolParts) > 0,
        madeChanges: database.get(changes, id) !== undefined,
      }),
  );
  database.run("UPDATE sessions SET automated = ?1 WHERE id = ?2 AND automated != ?1", automated, id);
  sizes.set(id, Size.automated, automated);
}
