/** What names a source on a page, where it is written `[2026-03-04 session-docs:retry-budget]`. */
export interface SourceKey {
  /** The day it began, as `YYYY-MM-DD`. A source that grows keeps it. */
  date: string;
  /** Lower-case letters, digits, `_` and `-`. Empty in a key of the older form `[date id]`. */
  kind: string;
  /** Unique within its kind. */
  id: string;
}

/** A source's key, and what a reader knows it by. */
export interface SourceName extends SourceKey {
  /** One line. */
  title: string;
  /** The project that it belongs to. */
  project?: string;
}

/** A place in a source that a claim can cite. */
export interface Place {
  /** A URL that opens it. */
  ref: string;
  /** Its own day, as `YYYY-MM-DD`. */
  date: string;
  /** Such as `turn 2`. The prompt and the replies of one turn share it. */
  label: string;
}

/** A message of a conversation, or a section of a document. */
export interface SourceEntry extends Place {
  /**
   * `decision`, `open` (a question) and `finding` are text that its author has already marked as such. A `plan` is
   * quoted only when it is approved or a ruling cites it, since it may have been turned down.
   */
  role: "prompt" | "reply" | "plan" | "text" | "decision" | "open" | "finding";
  /** Plain text or Markdown. */
  text: string;
  /** The person accepted this `plan`. */
  isApproved?: boolean;
  /** Makes a `decision` a diagnosis, whose `text` is the suspected cause of this symptom. */
  symptom?: string;
  /** How the test of a diagnosis ended. */
  outcome?: Place & { verdict: string; evidence: string };
  /** Epoch milliseconds, which order the entries of one day. */
  time?: number;
  /** The files that were changed here, relative to the project. */
  files?: string[];
  /** The subjects of the commits that were made here. */
  commits?: string[];
}

/** A decision or a standing rule, at the place that has its words. */
export interface SourceRuling extends Place {
  /** Unique among all sources. */
  id: string;
  type: "decision" | "rule";
  /** One line that makes sense alone. */
  summary: string;
  /** Why, in the source's words. */
  rationale?: string;
  /** Epoch milliseconds. */
  time: number;
  /** The prompt that took it up, when that is another place. */
  accepted?: Place;
  /** How often it was said. */
  count?: number;
  /** The ids of the rulings that said the same, and that this one stands for. */
  repeats?: string[];
  /** The id of the ruling that replaced it. */
  replacedBy?: string;
  /** It is a single statement, such as "we decided to", which may go on to give its reason. */
  isStated?: boolean;
}

/** A session, a document or anything else that pages are written from. */
export interface Source extends SourceName {
  /** In order. */
  entries: SourceEntry[];
  /** Its decisions and rules. Without this list, entries marked `decision` and sentences such as "we decided to" count. */
  rulings?: SourceRuling[];
  /** The summaries of rulings that were struck as wrong. Words that say the same are not quoted. */
  struck?: string[];
}

/** What working in a project has shown. */
export interface ProjectPractice {
  /** The project, as its sources name it. */
  project: string;
  /** Errors that keep coming back. */
  failures: (Place & {
    error: string;
    /** A command that ended in it. */
    command?: string;
    /** In how many sessions it showed. */
    sessions: number;
    /** What was made of it, when it was mended. */
    diagnosis?: Place & { text: string };
    /** The files whose change, or the commands whose run, once mended it. */
    fix?: Place & { files: string[]; commands: string[] };
  })[];
  /** Its routine commands, each where it last succeeded. `kind` is such as `test`. */
  commands: (Place & { kind: string; command: string })[];
}

/** A place, with the source that holds it. */
export interface Citation extends Place {
  /** Whose place it is. */
  source: SourceName;
}

/** Looks up a ref. Null when it leads nowhere. */
export type Resolver = (ref: string) => Citation | null;
