import type { Part } from "@backtrail/schema";
import { arrayOf, jsonOf, numberOf, objectOf, stringOf } from "../parsing/fields.js";
import type { PartOf } from "../parsing/parts.js";
import { contentText } from "../parsing/text.js";
import type { TranscriptRecord } from "../stream.js";

function hook(eventName: string, text: string, details: Partial<PartOf<"hook">>): Part {
  const known = Object.entries(details).filter(([, value]) => value !== undefined);
  return { type: "hook", text, eventName, ...Object.fromEntries(known) };
}

/** Reads an attachment whose type starts with `hook_`. */
export function hookRun(attachment: TranscriptRecord): Part {
  const [named, subject] = (stringOf(attachment.hookName) ?? "").split(":");
  const eventName = stringOf(attachment.hookEvent) ?? stringOf(named) ?? "unknown";
  const stdout = stringOf(attachment.stdout) ?? "";
  const blocked = objectOf(attachment.blockingError);
  const aboutTool = /Tool|Permission/.test(eventName);
  return hook(eventName, contentText(attachment.content) || (stringOf(blocked.blockingError) ?? stdout), {
    toolName: aboutTool ? subject : undefined,
    toolUseId: aboutTool ? stringOf(attachment.toolUseID) : undefined,
    command: stringOf(attachment.command ?? blocked.command),
    stderr: stringOf(attachment.stderr),
    exitCode: numberOf(attachment.exitCode),
    decision: decisionOf(attachment, stdout),
    durationMs: numberOf(attachment.durationMs),
  });
}

function decisionOf(attachment: TranscriptRecord, stdout: string): string | undefined {
  if (attachment.type === "hook_blocking_error") return "block";
  if (attachment.type === "hook_deferred_tool") return "defer";
  const answer = objectOf(stdout.startsWith("{") ? jsonOf(stdout) : undefined);
  return stringOf(
    attachment.decision ?? objectOf(answer.hookSpecificOutput).permissionDecision ?? answer.decision,
  );
}

/** Reads a `stop_hook_summary` record: one part for each hook that ran. */
export function stopHooks(record: TranscriptRecord): Part[] {
  return arrayOf(record.hookInfos).map((info, index) =>
    hook("Stop", index === 0 ? (stringOf(record.stopReason) ?? "") : "", {
      command: stringOf(objectOf(info).command),
      stderr: index === 0 ? stringOf(contentText(record.hookErrors)) : undefined,
      decision: record.preventedContinuation === true ? "block" : undefined,
      durationMs: numberOf(objectOf(info).durationMs),
    }),
  );
}
