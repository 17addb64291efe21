import { basename } from "node:path";
import { Projects } from "@backtrail/cooccurrence/history";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";
import { directoryOf } from "../../core/options/places.js";
import type { Settings } from "../../core/settings.js";
import type { Activity } from "./open.js";

export function projectsOf({ store, workspace }: Activity): Projects {
  const { home, paths, config, timeZone } = workspace.settings;
  const containers = [home, paths.data].map((path) => basename(normalizeDirectory(path)));
  return new Projects(store.projects(), { containers, aliases: config.aliases, timeZone });
}

/** The project that was asked for, or else that of a directory. `name` is undefined when history has none such. */
export function findProject(settings: Settings, projects: Projects, asked: string | undefined, cwd = ".") {
  const here = asked === undefined ? projectOf(directoryOf(settings, cwd)) : undefined;
  const name = here ? projects.exactly(here.projectId, here.project) : projects.resolve(asked ?? "");
  return { name, shown: name ?? asked ?? here?.project ?? "" };
}
