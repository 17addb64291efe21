import { Archive, type DataFolder } from "@backtrail/archive";
import { type ForgetRequest, givenTexts, planForget } from "@backtrail/archive/forget";
import { withoutEscapes } from "@backtrail/ranking";
import { BacktrailError, RECALL_START } from "@backtrail/schema";
import { invalidOption } from "@backtrail/schema/options";
import { checkFilters } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { clientFilesOf } from "./find-in-clients.js";
import type { ForgetOptions } from "./options.js";
import type { ForgetResult } from "./schemas.js";

/** @param afterwards - What other features must do once it is gone. It runs before the closing check. */
export async function forget(
  workspace: Workspace,
  folder: DataFolder,
  options: ForgetOptions,
  afterwards: () => Promise<void>,
): Promise<ForgetResult> {
  const { settings } = workspace;
  const { kind, ...request } = checkRequest(settings, options);
  const task = { onProgress: options.onProgress, signal: options.signal };
  const plan = await planForget(folder, request, task);
  const preview: ForgetResult = {
    marker: RECALL_START,
    status: "preview",
    kind,
    sessions: plan.sessions,
    ...plan.changes,
    texts: plan.texts,
    remaining: [],
    clientFiles: [],
    warnings: plan.warnings,
  };
  if (options.dryRun) return preview;
  if (!options.yes && options.confirm && !(await options.confirm(preview)))
    return { ...preview, status: "declined" };

  const warnings = await plan.carryOut();
  await afterwards();
  const remaining = await plan.remaining();
  const archive = new Archive(settings.paths.archive);
  const isIndexed = workspace.read(({ snapshot }) =>
    plan.sessionIds.some((id) =>
      [snapshot.sessions.byId(id) ?? []].flat().some((key) => archive.files(key).length === 0),
    ),
  );
  return {
    ...preview,
    status: "forgotten",
    remaining: [...remaining, ...(isIndexed ? [settings.paths.index] : [])],
    clientFiles: await clientFilesOf(settings, plan, task),
    warnings: [...preview.warnings, ...warnings],
  };
}

function checkRequest(
  settings: Settings,
  options: ForgetOptions,
): ForgetRequest & Pick<ForgetResult, "kind"> {
  const kinds = (["session", "project", "before", "text"] as const).filter(
    (kind) => options[kind] !== undefined,
  );
  const [kind] = kinds;
  if (!kind || kinds.length > 1)
    throw new BacktrailError(
      "invalid_argument",
      "Name one thing to forget: a session, a project, a time before, or a text.",
    );
  const { projects, before } = checkFilters(settings, { project: options.project, before: options.before });
  if (before !== undefined && before > Date.now())
    throw invalidOption("before", options.before, "a time that has passed");
  const sessions = listOf(options.session);
  if ((sessions ?? projects)?.length === 0) throw invalidOption(kind, "", "a name or a list of names");
  const { text } = options;
  return {
    kind,
    sessions,
    projects: projects && [...projects],
    before: before === undefined ? undefined : new Date(before).toISOString(),
    texts: text === undefined ? undefined : givenTexts(text, withoutEscapes),
  };
}
