import { randomBytes } from "node:crypto";

/** One reply of the model, in a client's own terms. */
export type Move =
  { say: string } | { tool: string; args: object; namespace?: string } | { tool: string; raw: string };

const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString("hex")}`;
const stream = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

/** Anthropic's Messages API, which Claude Code speaks. */
const messages = {
  toolResults: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter((block) => block.type === "tool_result")
      .map((block) => block.content),

  reply(move, model: string) {
    const block = move.tool
      ? { type: "tool_use", id: newId("toolu"), name: move.tool, input: move.args }
      : { type: "text", text: move.say };
    const [start, delta] = move.tool
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(move.args) }]
      : [{ text: "" }, { type: "text_delta", text: move.say }];
    const usage = { input_tokens: 100, output_tokens: 50 };
    const stop = { stop_reason: move.tool ? "tool_use" : "end_turn", stop_sequence: null };
    const message = { id: newId("msg"), type: "message", role: "assistant", model, usage };
    return {
      whole: { ...message, ...stop, content: [block] },
      streamed: stream([
        { type: "message_start", message: { ...message, content: [], stop_reason: null } },
        { type: "content_block_start", index: 0, content_block: { ...block, ...start } },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: stop, usage },
        { type: "message_stop" },
      ]),
    };
  },
};

function responseItem({ say, tool, args, raw, namespace }) {
  if (!tool) {
    const content = [{ type: "output_text", text: say, annotations: [] }];
    return { type: "message", id: newId("msg"), role: "assistant", content };
  }
  const call = { call_id: newId("call"), name: tool };
  return raw === undefined
    ? { ...call, type: "function_call", id: newId("fc"), namespace, arguments: JSON.stringify(args) }
    : { ...call, type: "custom_tool_call", id: newId("ctc"), input: raw };
}

/** OpenAI's Responses API, which Codex and Copilot CLI speak. */
const responses = {
  toolResults: (body) =>
    body.input.filter(({ type }) => /_call_output$/.test(type)).map(({ output }) => output),

  reply(move, model: string) {
    const item = { ...responseItem(move), status: "completed" };
    const whole = {
      id: newId("resp"),
      object: "response",
      created_at: Math.floor(Date.now() / 1000),
      model,
      status: "completed",
      output: [item],
      usage: {
        input_tokens: 100,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: 50,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: 150,
      },
    };
    const events = [
      { type: "response.created", response: { ...whole, status: "in_progress", output: [], usage: null } },
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: whole },
    ];
    return { whole, streamed: stream(events.map((event, at) => ({ ...event, sequence_number: at }))) };
  },
};

/** Google's API, which Gemini CLI speaks. */
const contents = {
  toolResults: (body) =>
    body.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response ?? []),

  reply(move) {
    const part = move.tool ? { functionCall: { name: move.tool, args: move.args } } : { text: move.say };
    const whole = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 50, totalTokenCount: 150 },
    };
    return { whole, streamed: `data: ${JSON.stringify(whole)}\n\n` };
  },
};

/** By the end of the request's path. */
export const APIS = {
  "/v1/messages": messages,
  "/v1/responses": responses,
  ":generateContent": contents,
  ":streamGenerateContent": contents,
};
