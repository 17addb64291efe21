import type { Part } from "@backtrail/schema";
import { type Fields, fieldsOf, type HookReport, inSnakeCase, stringField } from "./report.js";

/** A finished call, as the adapters would read it from the transcript. */
export interface ReportedCall {
  call: Extract<Part, { type: "toolCall" }>;
  result: Extract<Part, { type: "toolResult" }>;
}

type ToolResponse = Pick<ReportedCall["result"], "text" | "isError" | "exitCode">;

/** Hooks use Claude Code's names for tools that the transcripts of the others call differently. */
const OWN_NAMES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  codex: { Bash: "exec_command" },
  copilot: { Bash: "bash", PowerShell: "powershell", Write: "create", Edit: "edit" },
};
/** Of longer text only the two ends are read, so that no payload takes long. */
const KEPT_CHARACTERS = 200_000;
/** When a client gives no call id, one is made from the call's time and this many characters of its input. */
const NAMING_CHARACTERS = 10_000;
/** The inputs that make an event. A file's content is not among them. */
const INPUTS =
  /^(?:command|cmd|workdir|input|patch|(?:file_|notebook_)?path|url|prompt|query|queries|run_in_background)$/;

export function toolCallOf(report: HookReport): ReportedCall {
  const { provider, fields, time } = report;
  const given = inputOf(fields.tool_input ?? fields.tool_args);
  const hookName = stringField(fields.tool_name) ?? "";
  const isPatch = hookName === "apply_patch" || (hookName === "Edit" && "input" in given);
  const name = isPatch ? "apply_patch" : (OWN_NAMES[provider]?.[hookName] ?? hookName);
  const used = Object.entries(isPatch ? { input: given.command, ...given } : given).filter(([key]) =>
    INPUTS.test(key),
  );
  const input = Object.fromEntries(
    used.map(([key, value]) => [key, typeof value === "string" && !isPatch ? abridged(value) : value]),
  );
  // Copilot gives no id, and can run the hook for the plugin and again for the user's own settings.
  const callId =
    stringField(fields.tool_use_id) ??
    (time ? `${time} ${JSON.stringify(input).slice(0, NAMING_CHARACTERS)}` : "");
  const outcome = outcomeOf(report, isPatch);
  return {
    call: { type: "toolCall", text: "", callId, name, input },
    result: { type: "toolResult", callId, ...outcome, text: abridged(outcome.text) },
  };
}

/** The call with all of its input, since a rule can be about the lines that an edit adds. */
export function wholeCallOf(report: HookReport): ReportedCall["call"] {
  const { call } = toolCallOf(report);
  return {
    ...call,
    input: { ...inputOf(report.fields.tool_input ?? report.fields.tool_args), ...call.input },
  };
}

/** An object, an object as JSON text, or the text of a patch. */
function inputOf(value: unknown): Fields {
  if (typeof value !== "string") return fieldsOf(value);
  try {
    return fieldsOf(JSON.parse(value));
  } catch {
    return { input: value };
  }
}

function outcomeOf({ event, provider, fields }: HookReport, isPatch: boolean): ToolResponse {
  if (event === "PostToolUseFailure") {
    const text = stringField(fields.error) ?? "";
    return withExitCode(text, true, /^Exit code (-?\d+)/.exec(text));
  }
  if (provider === "copilot") {
    const result = inSnakeCase(fieldsOf(fields.tool_result));
    const text = stringField(result.text_result_for_llm) ?? "";
    const isError = (result.result_type ?? "success") !== "success";
    return withExitCode(withCitations(text), isError, / with exit code (-?\d+)>\s*$/.exec(text.slice(-100)));
  }
  const response = fields.tool_response;
  if (typeof response === "string") {
    // Codex says how a patch ended, but not how a command did.
    return { text: response, isError: isPatch && !/^(?:Exit code: 0\n|Success)/.test(response) };
  }
  const { stdout, stderr, results, interrupted } = fieldsOf(response);
  const links = (Array.isArray(results) ? results : []).flatMap((each) => {
    const { content } = fieldsOf(each);
    return content ? `Links: ${JSON.stringify(content)}` : [];
  });
  return { text: [stdout, stderr, ...links].filter(stringField).join("\n"), isError: interrupted === true };
}

function withExitCode(text: string, isError: boolean, note: RegExpExecArray | null): ToolResponse {
  if (!note) return { text, isError };
  const exitCode = Number(note[1]);
  return { text, isError: isError || exitCode !== 0, exitCode };
}

/** Copilot's web search answers in JSON, with its sources as annotations. */
function withCitations(text: string): string {
  if (!text.startsWith('{"type":"output_text"')) return text;
  const { annotations } = fieldsOf(inputOf(text).text);
  const links = (Array.isArray(annotations) ? annotations : []).map((each) => fieldsOf(each).url_citation);
  return `Links: ${JSON.stringify(links)}`;
}

function abridged(text: string): string {
  if (text.length <= KEPT_CHARACTERS) return text;
  const [start, end] = [text.slice(0, KEPT_CHARACTERS / 2), text.slice(-KEPT_CHARACTERS / 2)];
  return `${start}\n${end.slice(end.indexOf("\n") + 1 || end.length)}`;
}
