import { hash } from "@backtrail/schema";
import { remember, take } from "../parsing/parser.js";
import type { PartOf } from "../parsing/parts.js";

/** A queued prompt that has been emitted, and that a later record may carry again. */
export interface QueuedPrompt {
  key: number;
  digest: number;
  length: number;
  isCommand: boolean;
  /** `waiting` in the queue, `taken` from it to start a turn, or `absorbed` into the running turn. */
  stage: "waiting" | "taken" | "absorbed";
}

/** Notes a prompt that was emitted under `key`. */
export function hold(queue: QueuedPrompt[], key: number, text: string, stage: QueuedPrompt["stage"]): void {
  remember(queue, {
    key,
    digest: hash(0, text),
    length: text.length,
    isCommand: text.startsWith("/"),
    stage,
  });
}

/** Moves the oldest waiting prompt on, or the one with this text. */
export function advance(queue: QueuedPrompt[], stage: "taken" | "absorbed", text?: string): void {
  const digest = text === undefined ? undefined : hash(0, text);
  const entry = queue.find((each) => each.stage === "waiting" && (digest ?? each.digest) === each.digest);
  if (entry) entry.stage = stage;
}

/** Forgets absorbed prompts once the model has answered: the same words typed later are a new prompt. */
export function settle(queue: QueuedPrompt[]): void {
  while (take(queue, (entry) => entry.stage === "absorbed"));
}

/** Removes the entries that `prompt` delivers, and returns their keys. The client may join several into one. */
export function deliveredBy(
  queue: QueuedPrompt[],
  prompt: Pick<PartOf<"prompt">, "text" | "form">,
): number[] {
  const { text, form } = prompt;
  const keys: number[] = [];
  const takeAt = (start: number) =>
    take(queue, ({ length, digest }) => {
      const end = start + length;
      return (end === text.length || text[end] === "\n") && hash(0, text.slice(start, end)) === digest;
    });
  for (let start = 0; queue.length > 0 && start <= text.length; ) {
    const entry = takeAt(start) ?? (start === 0 && form === "shell" ? takeAt(1) : undefined);
    if (entry) keys.push(entry.key);
    const next = text.indexOf("\n", start + (entry?.length ?? 0));
    if (next < 0) break;
    start = next + 1;
  }
  if (keys.length > 0 || form !== "command") return keys;
  // An alias is recorded under the command's real name.
  const alias = take(queue, (entry) => entry.isCommand && entry.stage === "taken");
  return alias ? [alias.key] : [];
}
