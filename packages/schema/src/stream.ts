/** What filters and counts call the provider of something that no client wrote, such as a commit read from git. */
export const NO_PROVIDER = "none";

/** Names a session. Two providers could use one id. */
export interface SessionKey {
  provider: string;
  sessionId: string;
}

/** What a stream's lines do not say. A later frame of this type replaces an earlier one. */
export interface StreamDescriptor {
  type: "stream";
  provider: string;
  sessionId: string;
  role: string;
  format: "lines" | "json" | "text" | "binary";
  sourcePath: string;
  /** Where the session ran, recorded while that folder still existed. Null until the transcript names it. */
  origin: {
    cwd: string;
    root: string;
    project: string;
    projectId: string;
    /** The other folders that the session was given. Only exclusions go by them. */
    others?: { cwd: string; root: string; project: string; projectId: string }[];
  } | null;
  /** It came from an export, and not from a client on this machine. */
  imported?: boolean;
}

/** Where to go on reading a source, and a hash that shows whether it was rewritten. */
export interface SourceCursor {
  offset: number;
  line: number;
  check: string;
}
