import type { StreamDescriptor } from "@backtrail/schema";

/** A line of a transcript, which may be changed in place. */
export type Fields = Record<string, unknown>;

/** What must change in a session's records, and a count of what did. */
export interface Changes {
  isImported: boolean;
  /** Moves a path that lies in the session's old directory to the new one. */
  move(path: string): string;
  droppedThinking: number;
  droppedInstructions: number;
}

/** What it takes to give a session back to one client. */
export interface Client {
  resumeArguments(sessionId: string): string[];
  /** Where the client looks for a stream, below its folder. Null for one that is not restored. */
  segmentsOf(stream: StreamDescriptor, cwd: string, modifiedAt: number): string[] | null;
  /** Makes the function that is given each record of one file, in order. It returns null to drop a record. */
  editor(changes: Changes): (record: Fields) => Fields | null;
  /** The client rewinds by cutting turns off the file, so that is no damage. */
  rewindsByCutting?: boolean;
  /**
   * Makes the function that attaches the records of a file that was begun anew to those that it had before.
   * It is given each in order, and returns the fields to change, if any, or null to drop the record.
   */
  continuation(earlier: readonly Fields[]): (record: Fields) => Fields | null | undefined;
  /** Edits a side file. */
  editDocument?(text: string, changes: Changes): string;
}

export const MASKS = /\[REDACTED:[a-z\d-]{1,40}\]/g;

export function isMasked(value: unknown): boolean {
  return (JSON.stringify(value) ?? "").search(MASKS) >= 0;
}

/** The value if it is an object, else an empty one. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** Replaces the strings in these fields, at any depth. */
export function replaceStrings(
  fields: Fields,
  replace: (text: string) => unknown,
  names = Object.keys(fields),
): void {
  for (const name of names) {
    const value = fields[name];
    if (typeof value === "string") fields[name] = replace(value);
    else if (typeof value === "object" && value !== null) replaceStrings(value as Fields, replace);
  }
}

/** A source's path, which may be another system's. */
export function pathSegments({ sourcePath }: StreamDescriptor): string[] {
  return sourcePath.split(/[/\\]/);
}
