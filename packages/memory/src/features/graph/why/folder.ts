import { posix } from "node:path";
import { ABSOLUTE } from "@backtrail/activity/digests";
import { type Author, newestFirst } from "@backtrail/causal-graph/stored";
import { groupBy } from "@backtrail/ranking";
import type { ListKey } from "@backtrail/schema";
import { counted } from "../../../core/text/format.js";
import type { WhyOptions } from "../options.js";
import type { OpenedGraph } from "../source.js";
import { checkIsOne, inProject } from "../targets.js";
import { pathOf } from "./paths.js";
import type { Question } from "./question.js";

type Place = Pick<ListKey, "scope" | "name">;
type Folder = Place & { files: ListKey[] };

/**
 * The latest changes below a folder. Null when history has changed nothing below such a one.
 *
 * @param local - What the folder is called in its project, if it is on disk.
 */
export function aboutFolder(
  source: OpenedGraph,
  path: string,
  local: readonly Place[] | undefined,
  options: WhyOptions & { limit: number },
): ReturnType<Question["answer"]> | null {
  const isWanted = inProject(source, options.project);
  const folders = (local ? foldersAt(source, local) : foldersNamed(source, path)).filter(({ files }) =>
    isWanted(files[0] as ListKey),
  );
  const [folder] = folders;
  if (!folder) return null;
  const paths = folders.map(({ name, files }) => pathOf(source, `${name}/`, files));
  if (folders.length > 1 && options.indexOnly) return { kind: "folder", authors: [], paths };
  checkIsOne(
    "folders",
    path,
    folders.map((each, at) => ({ ...each, project: paths[at]?.project })),
  );
  const authors = source.store
    .nearest(folder.files, Number.MAX_SAFE_INTEGER, options.limit)
    .map((note): Author => {
      const [first, ...others] =
        note.filesModified?.filter((file) => file.startsWith(`${folder.name}/`)) ?? [];
      const more = others.length > 0 ? ` and ${counted(others.length, "other file")} in the folder` : "";
      return { note, relation: "edit", evidence: `Changed ${first}${more}` };
    });
  // A logged commit tells what changed, but only a turn tells what was asked.
  const isLogged = ({ note }: Author) => Number(note.sha !== undefined);
  authors.sort((a, b) => isLogged(a) - isLogged(b) || newestFirst(a, b));
  return { kind: "folder", authors, paths, total: paths[0]?.changes };
}

/** A project may go by several ids, and is still one. */
function foldersAt({ store }: OpenedGraph, places: readonly Place[]): Folder[] {
  const files = places.flatMap(({ scope, name }) =>
    store
      .listsBelow("changed", name)
      .filter((file) => file.scope === scope && file.name.startsWith(`${name}/`)),
  );
  return files.length > 0 ? [{ ...(places[0] as Place), files }] : [];
}

/** Those with exactly this path, from a project's top or from the root, or else those whose path ends in it. */
function foldersNamed({ store }: OpenedGraph, given: string): Folder[] {
  const path = posix.normalize(given.replaceAll("\\", "/")).replace(/\/$/, "");
  const last = posix.basename(path);
  const inside = store
    .listsBelow("changed", last)
    .filter(({ name }) => !ABSOLUTE.test(name))
    .flatMap((file) => {
      const segments = file.name.split("/").slice(0, -1);
      return segments.flatMap((segment, at) =>
        segment === last ? { file, name: segments.slice(0, at + 1).join("/") } : [],
      );
    });
  const folders = [...groupBy(inside, ({ file, name }) => `${file.scope}\n${name}`).values()].map((own) => {
    const [{ file, name }] = own as [(typeof own)[number]];
    return { scope: file.scope, name, files: own.map((each) => each.file) };
  });
  const exact = folders.filter(
    ({ name, files }) => name === path || `${store.latest(files[0] as ListKey, 1)[0]?.root}/${name}` === path,
  );
  return exact.length > 0 ? exact : folders.filter(({ name }) => name.endsWith(`/${path}`));
}
