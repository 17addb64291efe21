import { arrayOf, jsonOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import { contentText, joinLines } from "../parsing/text.js";

/** A tool's output without Codex's framing. */
interface ToolOutput {
  text: string;
  exitCode: number | undefined;
  failed: boolean;
}

const HEADER =
  /^(?:(?:Chunk ID:|Wall time|Process |Exit code:|Original token count:|Total output lines:|Duration:|Script )[^\n]*\n){1,8}Output:\n?/;
/** Codex gives no flag for a call that it refused or could not run. */
const FAILURE =
  /^(?:apply_patch verification failed|(?:exec command|patch) rejected|aborted(?: by user|$)|failed to parse function|unsupported (?:custom tool )?call|execution error:|exec_command failed)/;

/** Reads the `output` of a call: text under a header, JSON with metadata, or a list of either. */
export function outputOf(output: unknown): ToolOutput {
  if (typeof output === "string") return unframe(output);
  if (!Array.isArray(output)) {
    const { content, success } = objectOf(output);
    const inner = unframe(contentText(content));
    return { ...inner, failed: inner.failed || success === false };
  }
  const pieces = arrayOf(output).map((item) => unframe(contentText([item])));
  // Later pieces are what a script printed. Only the result of a single command can speak for the whole call.
  return {
    text: joinLines(pieces.map(({ text }) => text)),
    exitCode:
      pieces[0]?.exitCode ?? (pieces.length === 2 && !pieces[0]?.failed ? pieces[1]?.exitCode : undefined),
    failed: pieces[0]?.failed ?? false,
  };
}

function unframe(raw: string): ToolOutput {
  const header = HEADER.exec(raw)?.[0];
  if (header !== undefined) {
    const code = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m.exec(header)?.[1];
    const exitCode = code === undefined ? undefined : Number(code);
    return { text: raw.slice(header.length), exitCode, failed: header.startsWith("Script failed") };
  }
  if (/^\{\s*"(?:output|metadata|chunk_id)"/.test(raw)) {
    const json = objectOf(jsonOf(raw));
    if (typeof json.output === "string" && (json.metadata ?? json.chunk_id) !== undefined) {
      return {
        text: json.output,
        exitCode: numberOf(json.exit_code ?? objectOf(json.metadata).exit_code),
        failed: false,
      };
    }
  }
  return { text: raw, exitCode: undefined, failed: FAILURE.test(raw) };
}

/** Whether the output is of a command that had not ended yet. */
export function isStillRunning(output: unknown): boolean {
  return HEADER.exec(stringOf(output) ?? "")?.[0].includes("Process running") ?? false;
}
