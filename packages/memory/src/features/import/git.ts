import { existsSync } from "node:fs";
import { join } from "node:path";
import { commitEventsOf } from "@backtrail/activity";
import { BacktrailError } from "@backtrail/schema";
import { pathsIn } from "@backtrail/schema/files";
import { type Project, projectOf } from "@backtrail/schema/log";
import type { Core } from "../../core/core.js";
import { checkFilters } from "../../core/options/filters.js";
import { type ImportGitOptions, importGitOptions } from "./options.js";
import { ImportRun } from "./run.js";
import type { ImportResult } from "./schemas.js";

export async function importGit(
  core: Core,
  path: string | undefined,
  options: ImportGitOptions,
): Promise<ImportResult> {
  const { settings } = core.workspace;
  const { projects, since = 0 } = checkFilters(settings, options);
  const limit = Math.min(options.limit ?? importGitOptions.limit.default, 2 ** 31 - 1);
  const run = new ImportRun(core, options);
  const here = path !== undefined || options.all || projects ? [] : repositoriesOf([run.locate(".")]);
  const all =
    path !== undefined
      ? repositoriesIn(run.locate(path))
      : here.length > 0
        ? here
        : repositoriesOf((await run.sessions()).map(({ cwd }) => cwd));
  const wanted = projects?.map((name) => name.toLowerCase());
  const chosen = all.filter(
    ({ project, projectId }) =>
      !wanted || [project, projectId].some((name) => wanted.includes(name.toLowerCase())),
  );
  if (projects && chosen.length === 0) {
    const known = all.map(({ project }) => project).join(", ") || "none";
    throw new BacktrailError(
      "not_found",
      `No repository of the project ${projects[0]} was found. Found: ${known}.`,
    );
  }

  // A branch without commits has no HEAD yet.
  const selection = ["--ignore-missing", "--branches", "HEAD", `--max-count=${limit}`];
  if (since > 0) selection.push(`--max-age=${Math.floor(since / 1000)}`);
  async function* commits() {
    for (const project of chosen) {
      try {
        const events = await commitEventsOf(
          { directory: project.root, env: settings.env },
          project,
          selection,
        );
        run.sources.push(project.root);
        for (const event of events.reverse()) {
          if (Date.parse(event.timestamp) >= since) yield { ...event, cwd: project.root };
        }
      } catch (error) {
        if (chosen.length === 1 || !(error instanceof BacktrailError)) throw error;
        run.warnings.push(error.message);
      }
    }
  }
  return run.finish(commits());
}

function repositoriesOf(directories: readonly string[]): Project[] {
  const projects = [...new Set(directories)].map((directory) => projectOf(directory));
  const byRoot = new Map(
    projects.filter(({ resolved }) => resolved).map((project) => [project.root, project]),
  );
  return [...byRoot.values()].sort((a, b) => (a.root < b.root ? -1 : 1));
}

/** The repository that a folder belongs to, or else those right below it. */
function repositoriesIn(folder: string): Project[] {
  const own = repositoriesOf([folder]);
  const found =
    own.length > 0 ? own : repositoriesOf(pathsIn(folder).filter((each) => existsSync(join(each, ".git"))));
  if (found.length > 0) return found;
  throw new BacktrailError("not_found", `${folder} is no git checkout, and holds none. Check the path.`);
}
