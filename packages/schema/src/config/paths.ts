import { realpathSync } from "node:fs";
import { type Env, expandHome } from "../log/directories.js";
import { normalizeRemote } from "../project/remote.js";
import type { Config } from "./settings.js";

const HOME = /^(?:\$HOME|\$\{HOME\}|\$env:(?:HOME|USERPROFILE)|%(?:HOME|USERPROFILE)%)(?=$|[/\\])/i;
const ABSOLUTE = /^(?:[/\\]|[a-z]:[/\\])/i;
/**
 * Relative paths and variables are refused, because hooks and servers run in other folders and with other variables
 * than a shell.
 */
const UNCLEAR: [RegExp, string][] = [
  [/^$/, "is blank"],
  [/^!/, "is negated, which is not supported"],
  [
    /^(?:\$\{?[a-z_]|%\w+%|~[^/\\])/i,
    "starts with a variable or a user's name. Write the path out, or start it with ~/",
  ],
  [/^\.\.?(?:$|[/\\])/, "is relative to no known folder. Write the whole path"],
  [/^(["'`]).*\1$|^[“‘]/, "has quotes inside its quotes"],
  [/\p{Cc}/u, "holds a control character. Write each backslash twice, or use /"],
  [/[,;] *(?:~\/|\/|[a-z]:[/\\])(?![^{]*\})/i, "names several paths. Give each a string of its own"],
];

/** A path or name without what pasting adds to it, and with `~` for each way to say "home". */
function tidied(given: string): string {
  const trimmed = given.replace(/^[\s\u200b-\u200f]+|[\s\u200b-\u200f]+$/g, "");
  const spelled = trimmed.normalize("NFC").replace(HOME, "~");
  return (spelled.startsWith("~\\") ? spelled.replaceAll("\\", "/") : spelled).replace(
    /^file:\/\/(?:\/(?=[a-z]:))?/i,
    "",
  );
}

/** A path of config.json as it was meant. */
export function expandPath(given: string, env: Env): string {
  return expandHome(given.trim().replace(HOME, "~"), env);
}

/** Why an entry of `exclude` could never match, if so. */
export function faultOfGlob(given: string, isProject: boolean): string | undefined {
  const glob = tidied(given);
  if (isProject && /^[^{/]*, /.test(glob)) return "names several projects. Give each a string of its own";
  return UNCLEAR.find(([pattern]) => pattern.test(glob))?.[1];
}

/** The globs that do what the entries of `exclude` mean. */
export function resolveExclusions(
  { exclude, aliases }: Pick<Config, "exclude" | "aliases">,
  env: Env,
): Config["exclude"] {
  const expanded = (globs: string[]) => globs.map((glob) => expandHome(tidied(glob), env));
  const members = (name: string) =>
    Object.entries(aliases).flatMap(([alias, names]) =>
      alias.toLowerCase() === name.toLowerCase() ? names : [],
    );
  const named = expanded(exclude.projects).flatMap((name) => [name, ...expanded(members(name))]);
  const directories = [...expanded(exclude.directories), ...named.filter((name) => ABSOLUTE.test(name))];
  const projects = named.flatMap((name) => {
    if (ABSOLUTE.test(name)) return [];
    const id = (normalizeRemote(name) ?? name).replace(/\/+$/, "");
    // `acme/app` is the end of an id such as `github.com/acme/app`.
    return id.includes("/") ? [id, `**/${id.replace(/\.git$/, "")}`] : id;
  });
  return { ...exclude, directories: [...new Set(directories.flatMap(withRealPath))], projects };
}

/** Clients record a directory by its real path, so a glob that leads through a link needs that spelling too. */
function withRealPath(glob: string): string[] {
  const folder = glob.replace(/[/\\][^/\\]*[*?[{].*/s, "");
  try {
    return ABSOLUTE.test(folder) ? [glob, realpathSync(folder) + glob.slice(folder.length)] : [glob];
  } catch {
    return [glob];
  }
}
