// Beside what it showed, the client keeps each round with the model. Only there do calls have arguments and results.

import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { take } from "../parsing/parser.js";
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
]);

/** The calls of one request, to be paired with those that were shown. */
export class ModelCalls {
  readonly all: readonly ModelCall[];
  /** Those that follow no call, such as that of `/compact`. */
  readonly summaries: string[] = [];
  readonly #shownAs = new Map<TranscriptRecord, ModelCall>();
  readonly #unshown: ModelCall[];

  constructor(request: TranscriptRecord, shown: readonly TranscriptRecord[]) {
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
    this.#unshown = [...this.all];
    const isSameId = (piece: TranscriptRecord, call: ModelCall) => piece.toolCallId === call.callId;
    this.#pair(shown, isSameId);
    // Older clients show a call under an id of its own, so it is the next one that is alike.
    if (this.#shownAs.size === 0) this.#pair(shown, isAlike);
  }

  /** The call that was shown in this way, and those before it that were never shown. */
  take(shown: TranscriptRecord): { made?: ModelCall; before: ModelCall[] } {
    const made = this.#shownAs.get(shown);
    const position = made ? this.all.indexOf(made) : -1;
    const count = this.#unshown.findLastIndex((call) => this.all.indexOf(call) < position) + 1;
    return { made, before: this.#unshown.splice(0, count) };
  }

  /** The remaining calls that were never shown. */
  takeRest(): ModelCall[] {
    return this.#unshown.splice(0);
  }

  #pair(
    shown: readonly TranscriptRecord[],
    fits: (piece: TranscriptRecord, call: ModelCall) => boolean,
  ): void {
    for (const piece of shown) {
      const call = take(this.#unshown, (each) => fits(piece, each));
      if (call) this.#shownAs.set(piece, call);
    }
  }
}

function isAlike({ toolId, toolSpecificData }: TranscriptRecord, call: ModelCall): boolean {
  const tool = spelled(stringOf(toolId) ?? "");
  const { commandLine, command = objectOf(commandLine).original } = objectOf(toolSpecificData);
  if (tool === "" || !spelled(call.name).startsWith(RENAMED.get(tool) ?? tool)) return false;
  // The client may have cut a leading `cd` off the command.
  const asked = stringOf(objectOf(jsonOf(stringOf(call.arguments) ?? "")).command) ?? "";
  return typeof command !== "string" || asked.includes(command);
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
