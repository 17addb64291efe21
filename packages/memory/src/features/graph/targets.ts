import { existsSync } from "node:fs";
import { posix } from "node:path";
import { projectPaths } from "@backtrail/activity";
import { ABSOLUTE, observeTurn, type TurnDigest } from "@backtrail/activity/digests";
import { commitsOf, type Named } from "@backtrail/causal-graph/stored";
import { groupBy } from "@backtrail/ranking";
import { BacktrailError, type ListKey, parseRef, placeKey, type StoredObservation } from "@backtrail/schema";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";
import { checkFilters } from "../../core/options/filters.js";
import { directoryOf } from "../../core/options/places.js";
import type { Settings } from "../../core/settings.js";
import { findAnchor } from "../../read/context/context.js";
import { findTarget, resolveTarget } from "../../read/sessions/resolve.js";
import { CLAUDE_MEM_REF } from "./claude-mem/open.js";
import type { GraphFileOptions } from "./options.js";
import type { OpenedGraph } from "./source.js";

const MOST_CHOICES = 8;

/** Null for anything but a ref, or the id of an observation, a commit or a session. */
export function findNamed(source: OpenedGraph, target: string): Named | null {
  const { store, workspace, activity } = source;
  const id = target.replace(new RegExp(`^(?:#|obs:|${CLAUDE_MEM_REF})`), "");
  const byId = store.find([id]);
  const notes = byId.length > 0 ? byId : commitsOf(source, target);
  if (notes.length > 0) return { notes: notes.slice(0, 1) };
  const ofSession = (sessionId: string) => ({ session: store.lists("session", [sessionId]) });
  if (!activity) return ofSession(target).session.length > 0 ? ofSession(target) : null;

  const ref = parseRef(target);
  if (ref?.type === "event") {
    if (workspace.read(({ snapshot }) => snapshot.turns.partOfEvent(ref.eventId)) === undefined)
      throw new BacktrailError("event_not_found", `Event not found: ${ref.eventId}. Check the ref.`);
    return { notes: store.at(placeKey(ref)) };
  }
  const isRef = ref !== null || target.startsWith("backtrail://");
  // A short word is a file's name far more often than the start of a session's id.
  if (!isRef && !/^[\w-]{8,}$/.test(target)) return null;
  return workspace.read((view) => {
    const found = isRef ? resolveTarget(view, target) : findTarget(view, target);
    if (!found) return null;
    const { agentId = null, turn = null } = findAnchor(view, found).part ?? found.location ?? {};
    if (turn === null) return ofSession(found.session.sessionId);
    // A fork shows turns that an ancestor owns.
    const owners = new Set([found.session.sessionId]);
    for (const owner of owners) {
      const digest = activity.turn(owner, agentId, turn);
      if (digest) return { notes: notesOfTurn(source, digest) };
      owners.add(view.snapshot.sessions.find(owner)[0]?.parentSessionId ?? owner);
    }
    throw new BacktrailError(
      "turn_not_found",
      `Turn not found: ${turn}. \`backtrail context ${found.session.sessionId}\` lists the turns.`,
    );
  });
}

/** A turn that only talked is not in the graph, but can still be asked about. */
function notesOfTurn({ store }: OpenedGraph, digest: TurnDigest): StoredObservation[] {
  const stored = store.at(placeKey(digest)).filter(({ turn }) => turn !== undefined);
  return stored.length > 0 || digest.time === null ? stored : [observeTurn({ ...digest, time: digest.time })];
}

export function fullPath(settings: Settings, path: string, cwd: string | undefined): string {
  return directoryOf(settings, ABSOLUTE.test(path) ? path : `${directoryOf(settings, cwd ?? ".")}/${path}`);
}

/**
 * The lists of a file in each project that has touched it.
 *
 * @param reach - With `here`, a file that is in `cwd` is meant, and not its namesakes in other projects.
 */
export function findFiles(
  source: OpenedGraph,
  path: string,
  options: GraphFileOptions,
  reach: "here" | "everywhere",
): ListKey[] {
  const { store, workspace } = source;
  const isWanted = inProject(source, options.project);
  const whole = fullPath(workspace.settings, path, options.cwd);
  // A server's folder is not that of its clients.
  const isPlaced = !options.indexOnly || ABSOLUTE.test(path);
  const here = isPlaced ? filesAt(source, whole, options.indexOnly).filter(isWanted) : [];
  const isMeant =
    reach === "here" && !options.indexOnly && !options.project && (here.length > 0 || existsSync(whole));
  if (isMeant) return here;
  if (ABSOLUTE.test(path)) return here.length > 0 ? here : store.lists("touched", [path]).filter(isWanted);

  const name = posix.normalize(path.replaceAll("\\", "/"));
  const exact = store.lists("touched", [path, name]).filter(isWanted);
  const longer = store
    .listsEndingIn("touched", `/${name}`)
    .filter((list) => exact.length === 0 || ABSOLUTE.test(list.name));
  const all = [...here, ...exact, ...longer.filter(isWanted)];
  const found = [...new Map(all.map((list) => [`${list.scope}\n${list.name}`, list])).values()];
  if (reach === "here" && here.length === 0) checkIsOneFile(source, path, found);
  return reach === "here" && here.length > 0 ? here : found;
}

/** The test of whether a list is of a project, or of any if none is given. */
export function inProject({ store, workspace }: OpenedGraph, given: GraphFileOptions["project"]) {
  const { projects } = checkFilters(workspace.settings, { project: given });
  return (list: ListKey) => {
    const project = projects && store.latest(list, 1)[0]?.project.toLowerCase();
    return !projects || projects.some((each) => each === list.scope || each.toLowerCase() === project);
  };
}

/** Copies outside a project count only where there is nothing else. */
export function withoutCopies(lists: readonly ListKey[]): readonly ListKey[] {
  const inProjects = lists.filter(({ name }) => !ABSOLUTE.test(name));
  return inProjects.length > 0 ? inProjects : lists;
}

/** A name that fits several files is for the caller to choose from. */
function checkIsOneFile({ store }: OpenedGraph, path: string, lists: readonly ListKey[]): void {
  const files = withoutCopies(lists).map((list) => ({ ...list, project: store.latest(list, 1)[0]?.project }));
  checkIsOne("files", path, files);
}

/** Fails with the choices if a path fits several files or folders. */
export function checkIsOne(
  noun: "files" | "folders",
  path: string,
  files: readonly { scope: string; name: string; project?: string }[],
): void {
  if (files.length < 2) return;
  // Every project's first file comes before any project's second, so that one project cannot fill the list.
  const choices = [...groupBy(files, ({ scope }) => scope).values()]
    .flatMap((own) => own.map((list, place) => ({ list, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_CHOICES)
    .map(({ list }) => `${list.name} in ${list.project}`);
  const more = files.length > MOST_CHOICES ? ` and ${files.length - MOST_CHOICES} more` : "";
  throw new BacktrailError(
    "ambiguous_file",
    `Several ${noun} are named "${path}": ${choices.join(", ")}${more}. Give more of the path, or the project.`,
  );
}

/** A project names its files from its top, so each ending of the path is tried. */
export function filesAt({ store }: OpenedGraph, whole: string, isIndexOnly = false): ListKey[] {
  const segments = whole.split("/");
  const lists = store.lists(
    "touched",
    segments.map((_, from) => segments.slice(from).join("/")),
  );
  const atRoot = lists.filter(
    (list) => list.name === whole || `${store.latest(list, 1)[0]?.root}/${list.name}` === whole,
  );
  if (atRoot.length > 0 || lists.length === 0) return atRoot;
  // Without a look at the disk, a worktree is known by its place: in or beside the project's folder, under its name.
  if (isIndexOnly) {
    const near = lists.filter((list) =>
      store.latest(list, 1).some(({ root }) => root && whole.startsWith(root)),
    );
    return near.sort((a, b) => b.name.length - a.name.length).slice(0, 1);
  }
  // A path in a worktree or another clone starts at another root, so it is matched by its repository.
  const folder = normalizeDirectory(posix.dirname(whole));
  const { projectId, root } = projectOf(folder);
  const name = projectPaths(folder, root)(whole);
  return lists.filter((list) => list.scope === projectId && list.name === name);
}
