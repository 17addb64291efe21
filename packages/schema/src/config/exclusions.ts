import { directoryKey, normalizeDirectory } from "../project/directory.js";
import type { StreamDescriptor } from "../stream.js";
import type { Config } from "./settings.js";

/**
 * Whether `exclude` in config.json covers a place, by whatever is known of it. Null stands for the folder of history
 * that does not tell where it was made, which may be an excluded one.
 */
export type ExclusionTest = (place: Partial<NonNullable<StreamDescriptor["origin"]>> | null) => boolean;

/** Compiles the `exclude` section of config.json. Null when it excludes nothing. */
export async function exclusionsOf({
  directories,
  projects,
  unknown = true,
}: Omit<Config["exclude"], "unknown"> & { unknown?: boolean }): Promise<ExclusionTest | null> {
  if (directories.length + projects.length === 0) return null;
  const { default: picomatch } = await import("picomatch");
  // Case is ignored: leaving out too much is the safer mistake. Folders have parentheses, so those are text.
  const compile = (glob: string) => picomatch(glob.replace(/[()|]/g, "\\$&"), { dot: true, nocase: true });
  const matcher = (globs: string[]) => {
    // Compiling takes a hook's time, and is needless for a text that lacks one of the glob's plain words.
    const tests = globs.map((glob) => {
      const words = glob.replace(/[{[\\].*/s, "").match(/[a-z\d]+/gi) ?? [];
      let matches: ((text: string) => boolean) | undefined;
      return (text: string) => {
        if (!words.every((word) => text.toLowerCase().includes(word.toLowerCase()))) return false;
        matches ??= compile(glob);
        return matches(text);
      };
    });
    return (text: string) => tests.some((test) => test(text));
  };
  const folders = directories
    .flatMap(spellingsOf)
    .map((glob) => (/^(?:\/|[a-z]:|\*\*\/)/i.test(glob) ? glob : `**/${glob}`));
  const isFolder = matcher(folders.flatMap((glob) => [glob, `${glob}/**`]));
  const isProject = matcher(projects);
  const literals = folders.map((folder) => `${folder.toLowerCase()}/`);
  const inFolder = (path: string) =>
    isFolder(path) || literals.some((folder) => `${path.toLowerCase()}/`.startsWith(folder));
  const covers = ({
    cwd,
    root,
    project,
    projectId,
    others = [],
  }: NonNullable<Parameters<ExclusionTest>[0]>): boolean =>
    [cwd, root].some((path) => path && spellingsOf(path).some(inFolder)) ||
    [project, projectId].some((name) => name && isProject(name)) ||
    others.some(covers);
  return (place) => (place ? covers(place) : unknown);
}

/** A folder that is excluded by its Windows name is excluded in WSL too, and the other way round. */
function spellingsOf(path: string): string[] {
  return [...new Set([normalizeDirectory(path), directoryKey(path)])];
}
