/** A SQLite connection. */
export interface SqliteReader {
  /** Runs a query, and returns each row by its columns' names. */
  all(sql: string): Record<string, unknown>[];
  /** Releases the file. */
  close(): void;
}

/** What all of claude-mem's records have. An unknown string is empty. */
export interface ClaudeMemRecord {
  /** Its row, which is unique within its table. */
  id: number;
  /** Epoch milliseconds. */
  time: number;
  /** A worktree's is that of its parent. */
  project: string;
  /** The coding agent's own id of the session. */
  sessionId: string;
  /** `claude`, `codex`, `cursor` or another. */
  provider: string;
}

/** A session that claude-mem watched. */
export interface ClaudeMemSession extends Omit<ClaudeMemRecord, "id" | "time"> {
  /** Its custom title, or else its first prompt. */
  title: string;
  /** `active`, `completed` or `failed`. */
  status: string;
}

/** Something that claude-mem's model noted. */
export interface ClaudeMemObservation extends ClaudeMemRecord {
  /** Such as `bugfix` or `decision`. */
  type: string;
  /** Old databases have none. */
  title: string;
  /** Its subtitle, narrative, old-style text and facts, a line or paragraph each. */
  narrative: string;
  /** Its tags. */
  concepts: string[];
  /** As stored. */
  filesRead: string[];
  /** As stored. */
  filesModified: string[];
  /** From its metadata. */
  playbookId: string;
}

/** A prompt, or the model's summary of what followed one. */
export interface ClaudeMemText extends ClaudeMemRecord {
  /** The prompt, or the summary's sections with their names. */
  text: string;
}

/** What a claude-mem database holds. */
export interface ClaudeMemData {
  /** Its sessions. */
  sessions: ClaudeMemSession[];
  /** Its observations, in the order of their ids. */
  observations: ClaudeMemObservation[];
  /** Its sessions' summaries. */
  summaries: ClaudeMemText[];
  /** The user's prompts. Old databases have none. */
  prompts: ClaudeMemText[];
  /** Rows that were left out, since they have no time or no id of their own. */
  unreadableRows: number;
  /** Observations that were read without their metadata, which is no JSON object. */
  brokenMetadata: number;
}
