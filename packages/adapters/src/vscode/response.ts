// A reply is stored as the pieces that the chat view drew. These become its steps: texts, thoughts, calls and answers.

import { arrayOf, objectOf, stringOf } from "../parsing/fields.js";
import { contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";
import { type ModelCall, ModelCalls } from "./rounds.js";
import { isEditTool } from "./tools.js";
import { pathOf } from "./uri.js";

/** Pieces that only steer the view, or tell of the editor's own state. */
const DECORATION =
  /^(?:undoStop|prepareToolInvocation|progress\w+|mcpServers\w+|autoModeResolution|confirmation|elicitation\w*|command|extensions|treeData|multiDiffData|clearToPreviousToolInvocation|disabledClaudeHooks|hook|warning|info|workspaceEdit)$/;
/** How the user met a request for approval: `false` in older clients, and else denied or skipped. */
const REFUSALS: readonly unknown[] = [false, 0, 5];

/** The steps of a request's reply, in order. */
export function stepsOf(request: TranscriptRecord): TranscriptRecord[] {
  const pieces = [request.response ?? []]
    .flat()
    .map((piece) => (typeof piece === "string" ? { value: piece } : objectOf(piece)));
  const shown = pieces.filter(
    ({ kind, subAgentInvocationId, fromSubAgent }) =>
      kind === "toolInvocationSerialized" && !subAgentInvocationId && !fromSubAgent,
  );
  const reply = new Reply(new ModelCalls(request, shown));
  for (const piece of pieces) reply.add(piece);
  return reply.finish();
}

class Reply {
  readonly #steps: TranscriptRecord[] = [];
  readonly #calls: ModelCalls;
  #text = "";
  /** The edit that is being drawn. The view puts it between the fences of a code block. */
  #edit: { agentId: unknown; isFenced: boolean } | undefined;

  constructor(calls: ModelCalls) {
    this.#calls = calls;
  }

  add(piece: TranscriptRecord): void {
    const { kind } = piece;
    if (kind === undefined || kind === "markdownContent" || kind === "markdownVuln")
      this.#addText(markdownOf(piece.content ?? piece));
    else if (kind === "inlineReference") this.#text += `\`${nameOf(piece)}\``;
    else if (kind === "codeblockUri") this.#beginEdit(piece);
    else if (kind === "textEditGroup" || kind === "notebookEditGroup") this.#addEdit(piece);
    else if (kind === "toolInvocationSerialized") this.#addCall(piece);
    else if (kind === "questionCarousel") this.#push(...answersOf(piece));
    else if (kind === "thinking") {
      const text = contentText([piece.value].flat());
      if (text.trim() !== "") this.#push({ type: "thinking", text });
    } else if (!DECORATION.test(stringOf(kind) ?? "")) this.#push({ type: "piece", kind, piece });
  }

  finish(): TranscriptRecord[] {
    // The words that end a reply come after its calls, shown or not.
    this.#steps.push(...this.#calls.takeRest().flatMap((call) => callSteps(call)));
    this.#push(...this.#calls.summaries.map((text) => ({ type: "summary", text })));
    return this.#steps;
  }

  #push(...steps: TranscriptRecord[]): void {
    if (this.#text.trim() !== "") this.#steps.push({ type: "text", text: this.#text.trim() });
    this.#text = "";
    this.#steps.push(...steps);
  }

  #addText(text: string): void {
    const edit = this.#edit;
    const rest = edit?.isFenced ? text.replace(/^\s*`{3,}\s*?(?:\n|$)/, "") : text;
    if (edit && rest !== text) edit.isFenced = false;
    this.#text += rest;
  }

  #beginEdit({ isEdit, subAgentInvocationId: agentId }: TranscriptRecord): void {
    if (!isEdit) return;
    const before = this.#text.trimEnd();
    const lastLine = before.lastIndexOf("\n") + 1;
    const isFenced = before.startsWith("```", lastLine);
    if (isFenced) this.#text = before.slice(0, lastLine);
    this.#edit = { agentId, isFenced };
  }

  /** A sub-agent's calls, and those of a reply that was stopped, have no arguments. What they wrote is known from this. */
  #addEdit({ uri, edits }: TranscriptRecord): void {
    const path = pathOf(uri);
    const agentId = this.#edit?.agentId;
    const names = (call: ModelCall) => JSON.stringify(call.arguments ?? "").includes(fileNameOf(path ?? ""));
    if (!path || (!agentId && this.#calls.all.some((call) => isEditTool(call.name) && names(call)))) return;
    const text = contentText(arrayOf(edits).flat());
    this.#push({ type: "call", agentId, name: "textEdit", input: { filePath: path, text }, output: "" });
  }

  #addCall(shown: TranscriptRecord): void {
    const agentId = shown.subAgentInvocationId;
    const { made, before } = this.#calls.take(shown);
    const data = objectOf(shown.toolSpecificData);
    const { original, userEdited } = objectOf(data.commandLine);
    const { exitCode, timestamp } = objectOf(data.terminalCommandState);
    const details = objectOf(shown.resultDetails);
    const message = shown.pastTenseMessage ?? shown.invocationMessage;
    const [uri] = Object.values(objectOf(objectOf(message).uris));
    const command = userEdited ?? original ?? data.command;
    const described = { description: markdownOf(message), filePath: pathOf(uri) };
    const printed = contentText(
      arrayOf(details.output)
        .map(objectOf)
        .map(({ value, isText }) => isText && value),
    );
    const call = {
      callId: made?.callId ?? shown.toolCallId,
      name: made?.name ?? shown.toolId,
      input: command
        ? { command, cwd: pathOf(data.cwd), isBackground: data.isBackground === true || undefined }
        : (made?.arguments ?? details.input ?? data.rawInput ?? described),
      output:
        made?.output ??
        objectOf(data.terminalCommandOutput).text ??
        data.result ??
        stringOf(details.output) ??
        stringOf(printed),
      timestamp: timestamp ?? shown.startedAt ?? made?.timestamp,
    };
    const outcome = {
      exitCode,
      isError: details.isError === true || undefined,
      isRejected: REFUSALS.includes(objectOf(shown.isConfirmed).type ?? shown.isConfirmed) || undefined,
    };
    const { kind, prompt: text, agentName, description } = data;
    const task = {
      type: "task",
      agentId: shown.toolCallId,
      callId: call.callId,
      parentId: agentId,
      text,
      agentName,
      description,
    };
    this.#push(
      ...before.flatMap(callSteps),
      { type: "call", agentId, ...call, ...outcome },
      ...(kind === "subagent" ? [task] : []),
      ...summaryOf(made),
    );
  }
}

function callSteps(call: ModelCall): TranscriptRecord[] {
  const { callId, name, arguments: input, output, timestamp } = call;
  return [{ type: "call", callId, name, input, output, timestamp }, ...summaryOf(call)];
}

function summaryOf(call: ModelCall | undefined): TranscriptRecord[] {
  return call?.summary ? [{ type: "summary", text: call.summary }] : [];
}

function markdownOf(value: unknown): string {
  return stringOf(value) ?? stringOf(objectOf(value).value) ?? "";
}

function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? "";
}

/** A link to a file or a symbol, which is cut out of the text around it. */
function nameOf({ name, inlineReference }: TranscriptRecord): string {
  const target = objectOf(inlineReference);
  return stringOf(name ?? target.name) ?? fileNameOf(pathOf(target.uri ?? target) ?? "");
}

/** The answers that the user gave in a form. In autopilot the client gives them itself. */
function answersOf({ questions, data, autoReply }: TranscriptRecord): TranscriptRecord[] {
  return arrayOf(autoReply ? [] : questions)
    .map(objectOf)
    .flatMap(({ id, title, message, options }) => {
      const given = objectOf(data)[stringOf(id) ?? ""];
      const { selectedValue, selectedValues, freeformValue } = objectOf(given);
      const offered = arrayOf(options).map(objectOf);
      const labelOf = (value: unknown) =>
        stringOf(offered.find((each) => each.value === value)?.label ?? value);
      const values = [given, selectedValue, ...arrayOf(selectedValues), freeformValue].filter(stringOf);
      const text = values.map(labelOf).join(", ");
      const question = markdownOf(message) || title;
      return text ? [{ type: "answer", text, question, options: offered.map(({ label }) => label) }] : [];
    });
}
