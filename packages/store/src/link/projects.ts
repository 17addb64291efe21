import { groupBy } from "@backtrail/ranking";
import { directoryKey } from "@backtrail/schema/log";
import type { Database } from "../sqlite/database.js";
import type { Member } from "./member.js";

/** A project as one session recorded it. When no repository was found, `projectId` is only `root`. */
interface Place {
  root: string;
  project: string;
  projectId: string;
  /** The client named a branch, so the folder was in a repository then. */
  hasBranch: number;
}

/** A home may be a repository of settings, but the folders in it are projects of their own. */
const HOME = /^(?:[a-z]:)?(?:\/root|\/(?:home|users)(?:\/[^/]+)?)?\/?$/i;

/** Stores what a session's files say of its project. Returns whether the projects must be settled again. */
export function recordPlace(database: Database, { id, segments, facts }: Member): boolean {
  const origins = segments.flatMap((segment) => segment.progress.descriptor.origin ?? []);
  const origin = origins.find(({ cwd }) => cwd === facts.cwd) ?? origins[0];
  if (!origin) return false;
  const hasBranch = Number(Boolean(facts.gitBranch) && facts.gitBranch !== "HEAD");
  const values = [id, origin.root, origin.project, origin.projectId, hasBranch];
  const isKnown =
    "SELECT 1 FROM places WHERE (session, root, project, projectId, hasBranch) = (?, ?, ?, ?, ?)";
  if (database.get(isKnown, ...values)) return false;
  database.run("INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?)", ...values);
  return true;
}

/**
 * Gives every session its project. A session whose folder was gone, or was another system's, could not be told its
 * repository, so it takes that from other sessions in the same folder or above it.
 *
 * @returns Whether a session that had a project was given another.
 */
export function settleProjects(database: Database): boolean {
  const places = database.all<Place>(
    `SELECT root, project, projectId, max(hasBranch) AS hasBranch FROM places
     GROUP BY root, project, projectId ORDER BY root, project, projectId`,
  );
  const byFolder = groupBy(places, ({ root }) => directoryKey(root));
  let hasMoved = false;
  for (const place of places) {
    const { project, projectId } = isIdentified(place) ? place : ownerOf(place, byFolder);
    const misplaced = database.all<{ id: number; project: string }>(
      `SELECT id, project FROM sessions WHERE (project, projectId) != (?, ?)
         AND id IN (SELECT session FROM places WHERE (root, project, projectId) = (?, ?, ?))`,
      project,
      projectId,
      place.root,
      place.project,
      place.projectId,
    );
    for (const session of misplaced) {
      database.run(
        "UPDATE sessions SET project = ?, projectId = ? WHERE id = ?",
        project,
        projectId,
        session.id,
      );
      hasMoved ||= session.project !== "";
    }
  }
  return hasMoved;
}

function isIdentified({ root, projectId }: Place): boolean {
  return projectId !== root;
}

/** The nearest repository that is identified, else the outermost folder that had a branch, else its own folder. */
function ownerOf(place: Place, byFolder: ReadonlyMap<string, Place[]>): Place {
  let folder = directoryKey(place.root);
  let owner = byFolder.get(folder)?.[0] ?? place;
  do {
    const here = byFolder.get(folder) ?? [];
    const repositories = here.filter(isIdentified);
    const [first] = repositories;
    // A folder that held several repositories in turn does not tell which one this was.
    if (first) return repositories.every(({ projectId }) => projectId === first.projectId) ? first : owner;
    if (here.some(({ hasBranch }) => hasBranch)) owner = here[0] ?? owner;
    folder = folder.slice(0, Math.max(folder.lastIndexOf("/"), 0));
  } while (!HOME.test(folder));
  return owner;
}
