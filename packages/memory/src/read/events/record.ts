import { BacktrailError, type CreatedEvent, type EventInput } from "@backtrail/schema";
import { appendEvents } from "@backtrail/schema/log";
import type { SessionRecord } from "@backtrail/store";
import type { Core } from "../../core/core.js";

/** Logs an event, and indexes it unless another process is writing. */
export async function record(core: Core, input: EventInput): Promise<CreatedEvent> {
  const { workspace } = core;
  if (workspace.isInMemory) {
    const message = `Nothing can be recorded, since this memory does not write to ${workspace.settings.paths.data}. In a sandbox, use the MCP tool \`record\`.`;
    throw new BacktrailError("read_only", message);
  }
  const [event] = await appendEvents([input], { env: workspace.settings.env });
  if (!event) {
    const message = `Nothing was recorded, since config.json excludes ${input.project ?? "this project"}, or this work has been forgotten.`;
    throw new BacktrailError("excluded", message);
  }
  await core.write("quick");
  return event;
}

/** The fields that place an event in a session. */
export function inSession({
  sessionId,
  provider,
  project,
  projectId,
  cwd,
}: SessionRecord): Partial<EventInput> {
  return { session_id: sessionId, provider, project, project_id: projectId, cwd };
}
