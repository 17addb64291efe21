import { parseQuery } from "@backtrail/ranking";
import { onTestFinished } from "vitest";
import { BatchBuilder, Index, TermEncoder } from "../src/index.js";

export const START = Date.UTC(2026, 0, 1);
export const HOUR = 3_600_000;

const encoder = new TermEncoder();
const keys = new Map<string, number>();

/** Equal texts have one key, as a message has in a session and in its forks. */
function keyOf(text: string) {
  if (!keys.has(text)) keys.set(text, keys.size + 1);
  return keys.get(text);
}

/**
 * One file of a session, as a parser would hand it over. A turn is its prompt, or an object with the texts `prompt`,
 * `reply`, `thinking` and `toolResult`, the `event` that its last part completes, `tokens`, and fields of a
 * `TurnChange`. Turns are an hour apart, counting from `at`.
 */
export function file(sessionId: string, turns, options = {}) {
  const { provider = "claude", project = "shop", cwd = `/work/${project}`, agent = null } = options;
  const { at = START, firstTurn = 0, generation = 0, facts = {} } = options;
  const builder = new BatchBuilder(encoder);
  builder.addFacts(agent, { cwd, createdAt: at, ...facts });
  for (const [index, given] of turns.entries()) {
    const { prompt, thinking, toolResult, reply, event, tokens, ...change } =
      typeof given === "string" ? { prompt: given } : given;
    const turn = firstTurn + index;
    const timestamp = at + turn * HOUR;
    const calls = tokens ? [{ key: keyOf(prompt), input: tokens, output: 1 }] : [];
    Object.assign(builder.turn(agent, turn), { prompt, calls, ...change });
    if (!agent) builder.addPromptKey(keyOf(prompt), timestamp);
    const parts = Object.entries({ prompt, thinking, toolResult, reply }).filter(([, text]) => text);
    for (const [slot, [type, text]] of parts.entries()) {
      const place = { agentId: agent, turn, frame: 0, line: turn, slot, timestamp, recordId: null };
      builder.addPart({ type, text }, text, { ...place, key: keyOf(text) });
    }
    if (event) builder.addAction(event, keyOf(parts.at(-1)[1]), timestamp);
  }
  const role = agent ? `agent/${agent}` : "main";
  const origin = { cwd, root: cwd, project, projectId: options.projectId ?? `id-${project}` };
  const sourcePath = `/${provider}/${sessionId}/${role}.jsonl`;
  const progress = {
    file: sourcePath,
    descriptor: { type: "stream", provider, sessionId, role, format: "lines", sourcePath, origin },
    archiveBytes: 10,
    generation,
    cursor: null,
    modifiedAt: at + (firstTurn + turns.length) * HOUR,
    parser: null,
  };
  return builder.finish(progress, 100);
}

/** An index that lasts for the current test. Files and logged events are committed one by one. */
export function indexOf(...items) {
  const index = Index.inMemory();
  onTestFinished(() => index.close());
  const writer = index.writer();
  const read = (use) => index.read(use);
  const add = (...added) => {
    for (const item of added) {
      if (item.progress) writer.add(item);
      else writer.addEvent(item);
      writer.commit();
    }
  };
  add(...items);

  /** Each match has a `place`: an event's id, or else `session/turn`. */
  const search = (query: string, filter = {}, options = {}) =>
    read((snapshot) => {
      const matches = snapshot.select(filter).search(parseQuery(query), options);
      const placeOf = ({ part, session }) =>
        session === 0
          ? snapshot.turns.event(part).event_id
          : `${snapshot.sessions.get(session).sessionId}/${snapshot.turns.part(part).turn}`;
      const { total, hidden, missing } = matches;
      const hits = matches.top(total).map((hit) => ({ ...hit, place: placeOf(hit) }));
      return { total, hidden, missing, hits };
    });
  const session = (id: string) => read(({ sessions }) => sessions.find(id)[0]);
  return {
    read,
    add,
    writer,
    search,
    session,
    places: (query: string, filter = {}, options = {}) =>
      search(query, filter, options).hits.map(({ place }) => place),
    turns(id: string, agent = null) {
      const row = session(id).id;
      return read(({ turns }) => turns.turns(row, agent));
    },
    remove(sessionId: string, provider = "claude") {
      writer.removeSession({ provider, sessionId });
      writer.commit();
    },
  };
}
