import type { StreamIdentity, TranscriptRecord } from "./stream.js";

/** What a client offers beyond its transcripts. A command that finds its member missing says so, or passes it by. */
export interface Client {
  /** As people write it, such as `Claude Code`. */
  name: string;
  /**
   * The program and the arguments that go on with a session. Undefined for a session that no command resumes.
   *
   * @param path - That of its main transcript, as it was last read.
   */
  resumeArguments?(sessionId: string, path: string): string[] | undefined;
  /** How to go on with a session that no command resumes, as a sentence. */
  resumeHint?: string;
  /** What the user must do first to resume the transcript at this path, if anything. */
  resumeWarning?(sessionId: string, path: string): string | undefined;
  /** Gives an archived session back to the client. It needs `resumeArguments`. */
  restore?: Restorer;
  /** After how many days the client deletes a transcript, by the settings in its folder. */
  retentionDays?(root: string): number;
  /** The plugin through which the client runs Backtrail's hooks. */
  plugin?: {
    isInstalled(root: string): boolean;
    /** The command that installs it. */
    install: string;
    /** What makes installed hooks run, as a sentence without its full stop. */
    activate: string;
  };
  /** The JSONL file in which the client keeps what was typed, for longer than its transcripts. */
  promptHistory?: {
    /** Its path below the client's folder. */
    file: string;
    /** Null for a record that is no prompt in this client's format. */
    read(record: TranscriptRecord): TypedPrompt | null;
  };
  /** The Markdown files that instruct the client, below a project's directory or its own folder. */
  instructionFiles?: readonly string[];
  /** The Markdown notes that the client saves for itself. */
  memories?: {
    /** All that are in its folder. */
    all(root: string): SavedMemories[];
    /** Those at a file or folder that the user named. */
    at?(path: string): SavedMemories[];
  };
}

/** One entry of a prompt history. */
export interface TypedPrompt {
  text: string;
  /** ISO 8601. */
  timestamp: string;
  sessionId?: string;
  cwd?: string;
}

/** The notes that a client has saved about one project. */
export interface SavedMemories {
  folder: string;
  files: string[];
  /** Tells apart files of one name and text. It is part of their events' ids, so it must not change. */
  owner: string;
  /**
   * The project's directory, if it can be told.
   *
   * @param sessions - Lists the known sessions, each with its transcript's path.
   * @param onError - Is told of a file that could not be read.
   */
  directory(
    sessions: () => Promise<readonly { cwd: string; filePath: string }[]>,
    onError: (path: string, error: unknown) => void,
  ): Promise<string | undefined>;
}

/** A record, which may be changed in place. */
export type EditableRecord = Record<string, unknown>;

/** What must change in a restored file's records, and a count of what did. */
export interface RestoreChanges {
  /** The session may be a stranger's, so its system prompts and permissions must go. */
  isImported: boolean;
  /** Moves a path that lies in the session's old directory to the new one. */
  move(path: string): string;
  droppedThinking: number;
  droppedInstructions: number;
}

/** A stream, with the path that it was archived from. That may be another system's. */
export interface RecordedStream extends StreamIdentity {
  sourcePath: string;
}

/** One of the client's files in a restore. */
export interface RestoredFile {
  sessionId: string;
  role: string;
  path: string;
  /** Null when the client's file stays as it is. */
  content: Buffer | null;
}

/** Says where a session's files go and what changes in them. It writes nothing itself. */
export interface Restorer {
  /** Where the client looks for a stream, below its folder. Null for one that is not restored. */
  segmentsOf(stream: RecordedStream, cwd: string, modifiedAt: number): string[] | null;
  /** Makes the function that is given each record of one file, in order. It returns null to drop a record. */
  editor(changes: RestoreChanges): (record: EditableRecord) => EditableRecord | null;
  /**
   * The field with a record's ISO time; by default `timestamp`. A record is known again by that, its `type` and its
   * `uuid` or `id`. One without a time or an id is known by its whole text, which masking changes.
   */
  timeField?: string;
  /** Edits a side file of text. */
  editDocument?(text: string, changes: RestoreChanges): string;
  /** The client rewinds by cutting turns off the file, so that is no damage. */
  rewindsByCutting?: boolean;
  /**
   * Makes the function that attaches the records of a file that was begun anew to those that it had before.
   * It is given each in order, and returns the fields to change, if any, or null to drop the record.
   */
  continuation?(
    earlier: readonly TranscriptRecord[],
  ): (record: TranscriptRecord) => EditableRecord | null | undefined;
  /** The id of a transcript that these files point into and that is not among them. Ancestors are then added. */
  lacking?(files: readonly RestoredFile[]): string | undefined;
  /** Corrects the files' pointers into one another, in `content`. Returns the client's own files that stay wrong. */
  mend?(files: readonly RestoredFile[]): RestoredFile[];
}
