import type { Part } from "@backtrail/schema";
import { toolUsesOf } from "./pair.js";

/** What is not done on the to-do list that an agent kept with its client's own tool. */
export function openTasksOf(parts: readonly Part[]): string[] {
  let open = new Map<unknown, string>();
  for (const { call, result } of toolUsesOf(parts)) {
    const { todos, plan, subject, taskId, status } = call.input;
    if (call.meaning?.type === "tasks") open = new Map(call.meaning.open.entries());
    else if (/^(?:TodoWrite|update_plan|update_todo)$/.test(call.name))
      open = new Map(unfinished(todos ?? plan).entries());
    else if (call.name === "TaskCreate" && typeof subject === "string" && result && !result.isError)
      open.set(/#(\w+)/.exec(result.text)?.[1] ?? call.callId, subject);
    else if (call.name === "TaskUpdate" && (status === "completed" || status === "deleted"))
      open.delete(String(taskId));
  }
  return [...open.values()];
}

/** Copilot's list is Markdown, and the others' are arrays. */
function unfinished(list: unknown): string[] {
  if (typeof list === "string")
    return Array.from(list.matchAll(/^[ \t]*[-*] \[ \] (.+)/gm), ([, task = ""]) => task);
  return (Array.isArray(list) ? list : []).flatMap((item: Record<string, unknown> | null) => {
    const task = item?.content ?? item?.step;
    return typeof task === "string" && item?.status !== "completed" ? task : [];
  });
}
