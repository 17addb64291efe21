import { isAbsolute } from "node:path";
import type { BacktrailEvent, StreamDescriptor } from "@backtrail/schema";
import { isWithin } from "@backtrail/schema/files";
import { type ExclusionTest, projectOf } from "@backtrail/schema/log";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { eventOf } from "./logs.js";
import { sessionFolderOf } from "./names.js";
import { archivedSessions } from "./sessions.js";

type Origin = NonNullable<StreamDescriptor["origin"]>;

/**
 * What `exclude` in config.json covers among stored files and events. Many of those name no place themselves, so it
 * goes by the archive's record of every place where each session ran.
 */
export class Exclusions {
  /** How often a file or an event was covered only because its session's folder is unknown, which may change. */
  doubts = 0;
  readonly #archive: Archive;
  readonly #isExcluded: ExclusionTest;
  readonly #sessions = new Map<string, Origin | null>();
  /** The excluded sessions' folders in the archive, as `<provider>/<session>`. */
  readonly #folders = new Map<string, Origin | null>();
  /** The folders of the sessions for which any file says where they ran. */
  readonly #placed = new Set<string>();
  readonly #directories = new Set<string>();
  readonly #paths = new Map<string, boolean>();
  #isArchiveRead = false;

  constructor(archive: string, isExcluded: ExclusionTest) {
    this.#archive = new Archive(archive);
    this.#isExcluded = isExcluded;
  }

  /**
   * Whether an archive file is of an excluded session.
   *
   * @param theirs - The copy from elsewhere, which may tell of a session that is not here.
   */
  coversFile(name: string, theirs: Buffer | null): boolean {
    this.#readArchive();
    for (const frame of theirs ? ArchiveFile.parse(theirs, name).frames : [])
      if (frame.type === "stream") this.#note(name, frame.descriptor);
    return this.#isCovered(this.#folders.get(sessionFolderOf(name)));
  }

  /** Whether a line of a log is an event of an excluded place or session. */
  coversLine(line: string): boolean {
    const event = eventOf(line);
    return event !== null && this.coversEvent(event);
  }

  /** Where each excluded session of the archive ran, by its id. Null for one that is left out because that is unknown. */
  sessions(): ReadonlyMap<string, Origin | null> {
    this.#readArchive();
    return this.#sessions;
  }

  coversEvent(event: BacktrailEvent): boolean {
    this.#readArchive();
    const { cwd, project, project_id: projectId, session_id: sessionId = "" } = event;
    if (this.#coversSession(sessionId) || this.#isExcluded({ cwd, project, projectId })) return true;
    if (cwd !== undefined && this.#coversPath(cwd)) return true;
    // An audit event, or one that has no place of its own, belongs to whatever it names.
    const isPlaced = !event.type.startsWith("audit_") && (cwd ?? project ?? projectId) !== undefined;
    return !isPlaced && stringsIn(event).some((text) => this.#isNamedBy(text));
  }

  #coversSession(sessionId: string): boolean {
    return this.#isCovered(this.#sessions.get(sessionId));
  }

  #isCovered(origin: Origin | null | undefined): boolean {
    if (origin === null) this.doubts++;
    return origin !== undefined;
  }

  #isNamedBy(text: string): boolean {
    const [, sessionId = text] = /^backtrail:\/\/([^/#]+)/.exec(text) ?? [];
    return this.#coversSession(sessionId) || this.#isExcluded({ project: text }) || this.#coversPath(text);
  }

  #coversPath(path: string): boolean {
    if (!isAbsolute(path) || /[\0\n]/.test(path)) return false;
    let isCovered = this.#paths.get(path);
    if (isCovered === undefined) {
      isCovered =
        this.#isExcluded({ cwd: path, ...projectOf(path) }) ||
        [...this.#directories].some((directory) => isWithin(path, directory));
      this.#paths.set(path, isCovered);
    }
    return isCovered;
  }

  #readArchive(): void {
    if (this.#isArchiveRead) return;
    this.#isArchiveRead = true;
    for (const session of archivedSessions(this.#archive))
      for (const { file } of this.#archive.files(session))
        for (const stream of this.#archive.descriptions(file)) this.#note(`archive/${file}`, stream);
  }

  #note(name: string, { sessionId, origin }: StreamDescriptor): void {
    const folder = sessionFolderOf(name);
    if (!this.#placed.has(folder)) {
      // The first description that names a place overrules those that knew none.
      if (this.#sessions.get(sessionId) === null) this.#sessions.delete(sessionId);
      this.#folders.delete(folder);
      if (origin) this.#placed.add(folder);
    } else if (!origin) return;
    if (!this.#isExcluded(origin)) return;
    this.#sessions.set(sessionId, origin);
    this.#folders.set(folder, origin);
    if (!origin) return;
    // An excluded project covers all below its root, even once the repository there is gone.
    const { root, project, projectId } = origin;
    if (this.#isExcluded({ project, projectId })) this.#directories.add(root);
  }
}

/** The values of an event's fields, and of the lists and objects among them. */
function stringsIn(event: BacktrailEvent): string[] {
  const { event_id: _id, type: _type, timestamp: _time, ...fields } = event;
  const values: unknown[] = Object.values(fields);
  for (const value of values)
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
  return values.filter((value) => typeof value === "string");
}
