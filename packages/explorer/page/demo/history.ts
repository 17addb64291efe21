import type { Hit, SessionInfo, TimelineEvent } from "@backtrail/memory";

/** One searchable place. */
export interface DemoPassage
  extends Pick<
    Hit,
    | "ref"
    | "location"
    | "kind"
    | "timestamp"
    | "abandoned"
    | "toolName"
    | "agentName"
    | "eventType"
    | "intent"
  > {
  id: string;
  sessionId: string;
  text: string;
  shape?: string;
}

/** The file that `demo/record.mjs` writes beside the page. Both come from one build, so it needs no version. */
export interface DemoHistory {
  marker: string;
  /** The size of the transcripts. */
  bytes: number;
  sessions: SessionInfo[];
  events: TimelineEvent[];
  /** They are listed only when they are asked for. */
  rules: TimelineEvent[];
  passages: DemoPassage[];
  /** The file of each recorded answer, by its route and parameters. */
  answers: Record<string, string>;
}
