import { existsSync, readdirSync } from "node:fs";
import { hostname } from "node:os";
import { join, posix, resolve } from "node:path";
import { projectPaths } from "@backtrail/activity";
import { MachineLabels } from "@backtrail/archive";
import { expandHome, normalizeDirectory, projectOf } from "@backtrail/schema/log";
import { invalidOption } from "@backtrail/schema/options";
import type { FilePattern, SessionFilter } from "@backtrail/store";
import type { Settings } from "../settings.js";

const ABSOLUTE = /^(?:[a-z]:[/\\]|[/\\])/i;

/** A path of any system stays as it is, since history may come from another one. */
export function directoryOf({ env }: Settings, path: string): string {
  const expanded = expandHome(path, env);
  return normalizeDirectory(ABSOLUTE.test(expanded) ? expanded : resolve(expanded));
}

/**
 * All that a typed path can mean. It may be pasted with a line number.
 *
 * @param directory - What a relative one starts from.
 */
export function filePatternsOf(settings: Settings, typed: string, directory: string): FilePattern[] {
  const path = expandHome(typed.trim().replace(/(?::\d+){1,2}$|#L\d+(?:-L?\d+)?$/, ""), settings.env);
  const whole = normalizeDirectory(ABSOLUTE.test(path) ? path : `${directory}/${path.replaceAll("\\", "/")}`);
  const isFromHere = /^\.\.?(?:[/\\]|$)/.test(path) && existsSync(whole);
  const anywhere =
    ABSOLUTE.test(path) || isFromHere ? [] : [normalizeDirectory(path).replace(/^(?:\.\.\/)+/, "")];
  const folder = posix.dirname(whole);
  const { resolved, projectId, root } = projectOf(folder);
  const inProject = resolved ? projectPaths(folder, root)(whole) : whole;
  return [
    ...[whole, ...anywhere].map((each) => ({ path: each })),
    ...(inProject === whole ? [] : [{ path: inProject, project: { projectId, root } }]),
  ];
}

/** The machines that go by these names: a host name, with or without its domain, or an id. */
export function machinesNamed({ paths }: Settings, names: readonly string[]): SessionFilter["machines"] {
  const labels = new MachineLabels(paths.data);
  const ids = [paths.archive, join(paths.data, "events")].flatMap((folder) =>
    existsSync(folder)
      ? readdirSync(folder, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? each.name : []))
      : [],
  );
  // An index in memory files this machine's sessions under "unarchived".
  const known = [
    { id: "unarchived", label: hostname() },
    ...ids.map((id) => ({ id, label: labels.ofId(id) })),
  ];
  const chosen = names.flatMap((name) => {
    const found = known.filter(({ id, label }) =>
      [id, label, label.split(".")[0]].some((each) => each?.toLowerCase() === name.toLowerCase()),
    );
    if (found.length > 0) return found;
    throw invalidOption(
      "machine",
      name,
      `one of ${[...new Set(known.map(({ label }) => label))].join(", ")}`,
    );
  });
  // This machine's own events carry no name.
  const eventLabels = chosen.flatMap(({ label }) => (label === hostname() ? [label, ""] : label));
  return { ids: chosen.map(({ id }) => id), labels: eventLabels };
}
