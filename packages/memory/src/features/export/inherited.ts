import { parseLine, pushLine, recordRulesOf, type TranscriptAdapter } from "@backtrail/adapters";
import { textsOf } from "@backtrail/archive";
import { type Chunk, generationsOf, type Stream } from "@backtrail/archive/export";
import type { SessionRecord, TurnRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import type { SessionDocument } from "./document.js";

/**
 * Cuts the streams of a fork's ancestors down to what it inherited. Whoever is sent the fork must not get what
 * was said in them afterwards.
 */
export function inheritedOf(
  view: View,
  fork: { session: SessionRecord; document: SessionDocument; streams: readonly Stream[] },
  ancestral: readonly Stream[],
): Stream[] {
  const adapter = view.settings.adapters.get(fork.session.provider);
  if (!adapter || ancestral.length === 0) return [];
  const agentIds = fork.document.agents.map(({ agentId }) => agentId);
  const shared = lastSharedLines(view, fork.session);
  const copied = new Set(
    fork.streams
      .flatMap(({ descriptor, chunks }) =>
        adapter.globalKeys && isMain(descriptor.role) ? linesOf(chunks) : [],
      )
      .flatMap((line) => idIn(adapter, line) ?? []),
  );
  return ancestral.flatMap((stream) => {
    const lastLines = shared.get(stream.file ?? "");
    const { role } = stream.descriptor;
    if (!isMain(role)) return lastLines || agentIds.some((id) => belongsTo(role, id)) ? stream : [];
    // Even a file of which nothing is shared can be a link in the chain that a fork points along.
    const kept = lastLines ?? new Map([[stream.chunks[0]?.generation, -1]]);
    const chunks = generationsOf(stream).flatMap((generation) => {
      const last = kept.get(generation[0]?.generation ?? 0);
      if (last === undefined) return [];
      const lines = linesOf(generation);
      let end = nextTurnAfter(adapter, stream, lines, last);
      // Bookkeeping that comes before a prompt can repeat it.
      while (adapter.globalKeys && end > last + 1 && !copied.has(idIn(adapter, lines[end - 1] ?? "") ?? ""))
        end--;
      return firstLines(generation, end);
    });
    return chunks.length > 0 ? { ...stream, chunks } : [];
  });
}

/** A sub-agent's transcript, or a side file that is named after it. */
function belongsTo(role: string, agentId: string): boolean {
  return role === `agent/${agentId}` || role.startsWith(`side/agent-${agentId}.`);
}

function isMain(role: string): boolean {
  return role.startsWith("main");
}

/** By archive file and generation, the last line that holds a part which the fork inherited. */
function lastSharedLines(view: View, fork: SessionRecord) {
  const turnsOf = (session: SessionRecord) => view.snapshot.turns.turns(session.id, null);
  const partsOf = (turns: readonly TurnRecord[]) => turns.flatMap((turn) => view.snapshot.turns.parts(turn));
  const keys = new Set(partsOf(turnsOf(fork).filter((turn) => turn.inherited)).map(({ key }) => key));
  const shared = partsOf(view.snapshot.lineage.ancestorsOf(fork).flatMap(turnsOf)).filter(({ key }) =>
    keys.has(key),
  );
  const files = new Map<string, Map<number, number>>();
  for (const { file, generation, line } of shared) {
    const lines = files.get(file) ?? new Map<number, number>();
    files.set(file, lines.set(generation, Math.max(line, lines.get(generation) ?? 0)));
  }
  return files;
}

/** The line at which the first turn after line `last` opens, else the number of lines. */
function nextTurnAfter(
  adapter: TranscriptAdapter,
  { descriptor }: Stream,
  lines: string[],
  last: number,
): number {
  const parser = adapter.createParser(descriptor);
  const found = lines.findIndex((line, at) => {
    const events = pushLine(adapter, parser, line);
    return at > last && events.some((event) => event.type === "turn" && event.agentId === null);
  });
  return found < 0 ? lines.length : found;
}

function idIn(adapter: TranscriptAdapter, line: string): string | null {
  const record = parseLine(line);
  return typeof record === "string" ? null : recordRulesOf(adapter).idOf(record);
}

function linesOf(chunks: readonly Chunk[]): string[] {
  return chunks.flatMap(({ content }) => textsOf(content, "lines"));
}

function firstLines(chunks: readonly Chunk[], count: number): Chunk[] {
  let left = count;
  return chunks.flatMap((chunk) => {
    const lines = linesOf([chunk]).slice(0, left);
    left -= lines.length;
    return lines.length > 0 ? { ...chunk, content: Buffer.from(`${lines.join("\n")}\n`) } : [];
  });
}
