import type { Step } from "./steps.js";

/** What is not done on the to-do list that an agent kept with its client's own tool. */
export function openTasksOf(steps: readonly Step[]): string[] {
  let open = new Map<unknown, string>();
  const created = new Map<string, string>();
  for (const { part } of steps) {
    if (part.type === "toolResult" && created.has(part.callId) && !part.isError)
      open.set(/#(\w+)/.exec(part.text)?.[1] ?? part.callId, created.get(part.callId) ?? "");
    if (part.type !== "toolCall") continue;
    const { todos, plan, subject, taskId, status } = part.input;
    if (/^(?:TodoWrite|update_plan|update_todo)$/.test(part.name))
      open = new Map(unfinished(todos ?? plan).entries());
    else if (part.name === "TaskCreate" && typeof subject === "string") created.set(part.callId, subject);
    else if (part.name === "TaskUpdate" && (status === "completed" || status === "deleted"))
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
