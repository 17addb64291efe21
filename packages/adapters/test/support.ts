import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { toolUsesOf } from "@backtrail/activity";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { discover, readSession } from "../src/index.js";

export const fixtures = fileURLToPath(new URL("fixtures", import.meta.url));

/** The client's folder that every adapter has among the fixtures. */
export const samplesOf = ({ id }) => join(fixtures, id === "claude" ? "claude-code" : id, "home");

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A temporary folder with these files. An array is written as JSONL, an object as JSON. */
export function folderWith(files = {}) {
  const root = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    const raw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      raw ? content : Array.isArray(content) ? jsonl(content) : JSON.stringify(content),
    );
  }
  return root;
}

/** Every session below a client's folder, by id. */
export function sessionsIn(adapter, root, options = {}) {
  const sources = [...discover(adapter, root, options)];
  const ids = new Set(sources.map(({ stream }) => stream.sessionId));
  const filesOf = (id) => sources.filter(({ stream }) => stream.sessionId === id);
  return new Map([...ids].map((id) => [id, readSession(adapter, filesOf(id))]));
}

export function corpus(adapter, name) {
  const root = join(fixtures, name, "home");
  const expected = JSON.parse(readFileSync(join(fixtures, name, "EXPECTED.json"), "utf8")).sessions;
  return { root, expected, sessions: sessionsIn(adapter, root) };
}

export function eventsOf(adapter, records, sessionId = "s1", role = "main") {
  const parser = adapter.createParser({ sessionId, role, format: "lines" });
  return records.flatMap((record) => parser.push(record));
}

export const ofType = (items, type) => items.filter((item) => item.type === type);
export const partsOf = (thread, type?) =>
  thread.turns.flatMap(({ parts }) => parts).filter((part) => !type || part.type === type);
export const textsOf = (thread, type?) => partsOf(thread, type).map(({ text }) => text);
export const outline = (thread) => thread.turns.map(({ parts }) => parts.map(({ text }) => text));
export const abandonedPrompts = (thread) =>
  textsOf({ turns: thread.turns.filter((turn) => turn.abandoned) }, "prompt");
export const resultOf = (thread, call) =>
  partsOf(thread, "toolResult").find(({ callId }) => callId === call.callId);

/** What the person typed in prose, without slash and `!` commands. */
export const typedPrompts = (thread) =>
  partsOf(thread, "prompt")
    .filter(({ author, form }) => author === "human" && form !== "command" && form !== "shell")
    .map(({ text }) => text);

export const actionsIn = (thread, type) =>
  ofType(
    toolUsesOf(partsOf(thread)).flatMap(({ actions }) => actions),
    type,
  );

/** The parts that a search would find a word in. */
export const hits = (session, word) =>
  [session, ...session.agents]
    .flatMap((thread) => partsOf(thread))
    .filter(({ type, text }) => type !== "hook" && text.includes(word));
