import { parseLocation, parseRef } from "@backtrail/schema";
import { queryClient, queryOf } from "../api/queries";
import type { Address } from "../app/address";
import { refTo } from "./reading";

/** Session Cartographer names a transcript by its path, and a message in a parameter of its own. */
export function targetOf({ transcript = "", uuid }: Address): string {
  const isPath = !transcript.includes("://") && /\.jsonl(?:\.zst)?$/.test(transcript);
  const link = isPath ? `claude-history://session/${encodeURIComponent(transcript)}` : transcript;
  return uuid && link.startsWith("claude-history:") ? `${link}?${new URLSearchParams({ uuid })}` : link;
}

/** Asks for the outline and the turn of arrival, so that the server works while the view's script loads. */
export async function prefetchTranscript(address: Address): Promise<void> {
  const ref = targetOf(address);
  if (!ref || parseRef(ref)?.type === "event") return;
  const { session, agentId, location } = await queryClient.fetchQuery(queryOf("outline", { ref }));
  const turn = parseLocation(location ?? "")?.turn ?? null;
  if (turn === null || address.turn !== undefined) return;
  await queryClient.prefetchQuery(queryOf("context", { ref: refTo(session.sessionId, { agentId, turn }) }));
}
