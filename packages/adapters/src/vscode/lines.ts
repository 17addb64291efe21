// Both forms of a chat become the same lines, which hold what was said and done and nothing of the user's account.

import { statSync } from "node:fs";
import { arrayOf, numberOf, objectOf, stringOf, timeOf } from "../parsing/fields.js";
import { isRecent } from "../reading/whole.js";
import type { TranscriptRecord } from "../stream.js";
import { type Chat, readChat } from "./log.js";
import { stepsOf } from "./response.js";
import { pathOf } from "./uri.js";
import { placeOf } from "./workspace.js";

const STATE = { pending: 0, cancelled: 2, needsInput: 4 };
/** What the client sends for the user when a button below a reply is pressed. */
const BUTTON = /^@\w+ (?:Continue|Pause|Try Again)(?:: ".*")?$/;
/** The kinds of context that a person attaches. The client adds others, such as instructions. */
const ATTACHED = /^(?:file|directory|image|paste|terminalCommand|diagnostic)$/;

/** The lines of a chat: one about the session, and then each request with the steps of its reply. */
export function chatLines(path: string): string[] {
  const chat = readChat(path);
  const unfinished = isRecent(statSync(path).mtimeMs) ? unfinishedIn(chat) : undefined;
  const { creationDate, customTitle, computedTitle } = chat.state;
  const records = chat.history.flatMap((each): (TranscriptRecord | string)[] => {
    if ("unreadable" in each) return [each.unreadable];
    if ("removed" in each) return [{ type: "removed", requestId: idOf(each.removed) }];
    const { request } = each;
    let timestamp = timeOf(request.timestamp ?? creationDate);
    const steps = request === unfinished ? [] : [...stepsOf(request), endOf(request)];
    return [openingOf(request), ...steps].map((step, at) => {
      timestamp = Math.max(timeOf(step.timestamp) ?? 0, timestamp ?? 0) || undefined;
      return { ...step, id: at === 0 ? idOf(request) : `${idOf(request)}-${at}`, timestamp };
    });
  });
  if (records.length === 0) return [];
  const head = {
    type: "session",
    timestamp: creationDate,
    title: customTitle ?? computedTitle,
    ...placeOf(path, chat),
  };
  return [head, ...records].map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
}

/** The text of a reply changes until it ends, and its calls get their arguments and results only then. */
function unfinishedIn({ state }: Chat): TranscriptRecord | undefined {
  const last = objectOf(arrayOf(state.requests).at(-1));
  const { value } = objectOf(last.modelState);
  const isOpen = value === undefined || value === STATE.pending || value === STATE.needsInput;
  return last.message && isOpen && !last.result && !last.isCanceled ? last : undefined;
}

/** The time, because a copy in a forked chat keeps that, whatever becomes of its `requestId`. */
function idOf({ timestamp, requestId }: TranscriptRecord): string {
  return numberOf(timestamp)?.toString(36) ?? stringOf(requestId) ?? "";
}

function openingOf(request: TranscriptRecord): TranscriptRecord {
  const { message, isSystemInitiated, confirmation, variableData, modelId } = request;
  const text = stringOf(message) ?? stringOf(objectOf(message).text) ?? "";
  if (isSystemInitiated) return { type: "notification", text };
  if (confirmation || BUTTON.test(text)) return { type: "button", text };
  const [first] = arrayOf(objectOf(message).parts).map(objectOf);
  const attachments = arrayOf(objectOf(variableData).variables)
    .map(objectOf)
    .filter(({ kind, id }) => ATTACHED.test(stringOf(kind) ?? "") && !stringOf(id)?.startsWith("vscode."))
    .map(({ kind, name, value, code }) => ({
      kind,
      path: pathOf(objectOf(value).uri ?? objectOf(value)) ?? name,
      text: kind === "image" ? undefined : stringOf(code ?? value),
    }));
  const isCommand = text.startsWith("/") && first?.kind !== "text";
  return {
    type: "request",
    text,
    modelId,
    ...(isCommand && { isCommand }),
    ...(attachments.length > 0 && { attachments }),
  };
}

function endOf(request: TranscriptRecord): TranscriptRecord {
  const { errorDetails, metadata, timings, usage } = objectOf(request.result);
  const { promptTokens, outputTokens, resolvedModel } = objectOf(metadata);
  const { value, completedAt } = objectOf(request.modelState);
  const { message, code } = objectOf(errorDetails);
  return {
    type: "end",
    timestamp: completedAt,
    isCancelled:
      value === STATE.cancelled ||
      request.isCanceled === true ||
      code === "canceled" ||
      message === "Canceled",
    error: message,
    modelId: resolvedModel,
    elapsedMs: objectOf(timings).totalElapsed,
    promptTokens: request.promptTokens ?? promptTokens ?? objectOf(usage).promptTokens,
    completionTokens: request.completionTokens ?? outputTokens ?? objectOf(usage).completionTokens,
  };
}
