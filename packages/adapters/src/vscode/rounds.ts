// Beside what it showed, the client keeps each round with the model. Only there do calls have arguments and results.

import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { joinLines } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

/** A call as the model made it. */
export interface ModelCall {
  callId: string;
  name: string;
  arguments: unknown;
  output: string | undefined;
  timestamp: unknown;
  /** What the conversation was compacted to after this call. */
  summary?: string;
}

/** The tools whose id in the editor is not their name for the model in other spelling. */
const RENAMED = new Map([
  ["findfiles", "filesearch"],
  ["findtextinfiles", "grepsearch"],
  ["listdirectory", "listdir"],
  ["searchcodebase", "semanticsearch"],
  ["fetchwebpageinternal", "fetchwebpage"],
]);

/** The calls of one request, to be paired with those that were shown. */
export class ModelCalls {
  readonly all: readonly ModelCall[];
  /** Those that follow no call, such as that of `/compact`. */
  readonly summaries: string[] = [];
  #next = 0;

  constructor(request: TranscriptRecord) {
    const { toolCallRounds, toolCallResults, summaries, summary } = objectOf(
      objectOf(request.result).metadata,
    );
    const results = objectOf(toolCallResults);
    const byRound = new Map<unknown, ModelCall[]>();
    this.all = arrayOf(toolCallRounds)
      .map(objectOf)
      .flatMap(({ id: round, toolCalls, timestamp }) => {
        const calls = arrayOf(toolCalls)
          .map(objectOf)
          .map((call): ModelCall => {
            const id = stringOf(call.id) ?? "";
            const output = results[id] ? outputOf(objectOf(results[id])) : undefined;
            const callId = id.replace(/__vscode-\d+$/, "");
            return { callId, name: stringOf(call.name) ?? "", arguments: call.arguments, output, timestamp };
          });
        byRound.set(round, calls);
        return calls;
      });
    for (const { toolCallRoundId, text } of arrayOf(summaries ?? [summary]).map(objectOf)) {
      const last = byRound.get(toolCallRoundId)?.at(-1);
      if (last) last.summary = stringOf(text);
      else if (typeof text === "string") this.summaries.push(text);
    }
  }

  /**
   * The calls up to the one that was shown in this way, which comes last. None if there is no such call.
   * Older clients show a call under an id of its own, so it is then the next one of that tool.
   */
  takeUpTo({ toolCallId, toolId }: TranscriptRecord): ModelCall[] {
    const rest = this.all.slice(this.#next);
    const shown = spelled(stringOf(toolId) ?? "");
    const tool = RENAMED.get(shown) ?? shown;
    const byId = rest.findIndex(({ callId }) => callId === toolCallId);
    const at = byId >= 0 || !tool ? byId : rest.findIndex(({ name }) => spelled(name).startsWith(tool));
    this.#next += at + 1;
    return rest.slice(0, at + 1);
  }

  /** The calls that were never shown. */
  takeRest(): ModelCall[] {
    return this.all.slice(this.#next);
  }
}

function spelled(name: string): string {
  return name.replace(/^(?:copilot|vscode)_|_/g, "").toLowerCase();
}

/** A result is a list of texts, media, and trees of text as they were laid out for the model. */
function outputOf({ content }: TranscriptRecord): string {
  return joinLines(
    arrayOf(content)
      .map(objectOf)
      .map(({ value }) => stringOf(value) ?? treeText(objectOf(value).node)),
  );
}

function treeText(root: unknown): string {
  const texts: string[] = [];
  for (const waiting = [root]; waiting.length > 0; ) {
    const { text, lineBreakBefore, children } = objectOf(waiting.pop());
    if (lineBreakBefore && texts.at(-1)?.endsWith("\n") === false) texts.push("\n");
    if (stringOf(text)) texts.push(text as string);
    for (const child of arrayOf(children).toReversed()) waiting.push(child);
  }
  return texts.join("");
}
