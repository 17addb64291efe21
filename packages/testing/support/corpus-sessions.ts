import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CORPORA, fixtures } from "./home.js";

/** The top-level sessions of the three recorded corpora, as their EXPECTED.json files give them. */
export const RECORDED = Object.keys(CORPORA).flatMap((corpus) =>
  JSON.parse(readFileSync(join(fixtures, corpus, "EXPECTED.json"), "utf8"))
    .sessions.filter(({ parent }) => !parent)
    .map((session) => ({ ...session, corpus, name: `${corpus} ${session.name ?? session.label}` })),
);

/** All that `context` can show of a session: its overview, and each turn of it and of its sub-agents. */
export async function wholeContext(memory, sessionId: string) {
  const overview = await memory.context(sessionId, { full: true });
  const threads = [overview];
  for (const { agentId } of overview.agents)
    threads.push((await memory.context(sessionId, { agent: agentId, full: true })).overview);
  const turns = threads
    .flatMap((thread) => thread.turns)
    .map(({ ref }) => memory.context(ref, { full: true }));
  return { threads, turns: await Promise.all(turns) };
}
