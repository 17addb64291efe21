import type { Ruling } from "../talk/rulings/ruling.js";
import { type Hint, hintOf } from "./hint.js";

/** A rule or a decision in force, with its place. */
export interface HeldRuling extends Ruling, Pick<Hint, "ref" | "sessionId" | "time"> {
  /** The same for all sayings of it. */
  key: string;
}

/** Whether a decision was read from the description of one piece of work. */
export function isOfWork({ source }: Pick<Ruling, "source">): boolean {
  return source === "plan" || source === "commit";
}

/** Words a rule or a decision. */
export function rulingHint(kind: "rules" | "prompts", ruling: HeldRuling): Hint {
  const { key, ref, sessionId, time, type, summary, rationale } = ruling;
  const hasReason = rationale && summary.length < 140 && !summary.includes(rationale.slice(0, 30));
  return hintOf({ kind, key, ref, sessionId, time, quote: summary }, [
    [type === "rule" ? "A rule of this project:" : "Decided in this project:", summary],
    ...(hasReason ? [["Why:", rationale] as const] : []),
  ]);
}
