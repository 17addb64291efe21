import type { Focus, Memory } from "@backtrail/memory";

/** The commands whose use `backtrail stats` counts. */
const RECALLING = new Set(["search", "context", "sessions", "focus", "events"]);

function countOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  const reply = (value ?? { returnedHits: 0 }) as { returnedHits?: number } | Focus;
  if ("openThreads" in reply)
    return [
      reply.stopped ?? [],
      reply.wrapup ?? [],
      reply.commits,
      reply.research,
      reply.openInvestigations,
    ].flat().length;
  return reply.returnedHits ?? 1;
}

/** Adds a command that has succeeded to the usage log, if it is one that recalls. */
export async function logRecall(
  memory: Memory,
  tool: string,
  operands: readonly string[],
  { project }: Readonly<Record<string, unknown>>,
  value: unknown,
): Promise<void> {
  if (!RECALLING.has(tool)) return;
  await memory.logRecall({ via: "cli", tool, asked: operands.join(" "), project, found: countOf(value) });
}
