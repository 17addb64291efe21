import type { Archive } from "@backtrail/archive";
import type { Index, IndexWriter } from "@backtrail/store";
import type { Adapters } from "../../core/adapters/modules.js";

/**
 * Takes the sessions that no adapter can read out of the index, and counts them by provider. The archive keeps
 * them, so they are indexed again once their adapter is back.
 */
export function setAside(
  adapters: Adapters,
  index: Index,
  writer: IndexWriter,
  archive: Archive,
): Record<string, number> {
  for (const session of index.read((snapshot) => [...snapshot.sessions.keys()]))
    if (!adapters.has(session.provider)) writer.removeSession(session);
  const ids = new Map<string, Set<string>>();
  for (const { provider, sessionId } of archive.sessions())
    if (!adapters.has(provider)) ids.set(provider, (ids.get(provider) ?? new Set<string>()).add(sessionId));
  return Object.fromEntries([...ids].map(([provider, { size }]) => [provider, size]));
}
