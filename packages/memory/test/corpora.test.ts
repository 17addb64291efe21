import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CORPORA, filesIn, fixtures, Home, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf, portraitOf } from "@backtrail/testing/results";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../src/index.js";

const INJECTED = ["command_expansion", "skill_body", "hook_context"];
const INJECTED_WORDS = ["pangolinrules", "agentsmdmarker", "hookmarker"];
/** Needles that several records of one session hold in different words, such as a command and its output. */
const REPEATS = {
  "claude-code": { hyraxshell: 2, colugomail: 3 },
  codex: { jerboacode: 2, okapicount: 2 },
  copilot: {},
};

/** The three files of expectations, in one shape. */
function expectationsOf(corpus: string) {
  const all = JSON.parse(readFileSync(join(fixtures, corpus, "EXPECTED.json"), "utf8")).sessions;
  const nameOf = ({ name, namespace }) => (namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name);
  const callsOf = ({ toolCalls }) =>
    toolCalls.flatMap((call) => [
      nameOf(call),
      ...(call.nested ?? []).map((name) => name.replace(" (fails)", "")),
    ]);
  return all
    .filter(({ parent }) => !parent)
    .map((session) => {
      const agents = session.subagents.map((agent) => all.find(({ id }) => id === agent) ?? agent);
      const needles = [session, ...agents].flatMap(({ needles = [] }) => needles);
      return {
        ...session,
        name: session.name ?? session.label,
        parent: session.fork?.parent ?? session.forkParent ?? null,
        inherited: session.fork?.inheritedPrompts ?? session.inheritedPrompts ?? [],
        abandoned: session.rewind?.abandonedPrompts ?? session.revertedPrompts ?? [],
        calls: callsOf(session),
        agents: agents.map((agent) => ({
          agentId: agent.agentId ?? agent.id,
          task: agent.prompt ?? agent.task,
          calls: callsOf(agent),
        })),
        needles: needles.filter(({ where }) => !INJECTED.includes(where)).map(({ word }) => word),
        injected: needles.filter(({ where }) => INJECTED.includes(where)).map(({ word }) => word),
      };
    });
}

const typedIn = (turns) =>
  turns
    .flatMap(({ userMessage, queuedPrompts }) => [userMessage ?? [], queuedPrompts].flat())
    .filter((text) => !/^[/!]/.test(text))
    .map((text) => text.replace(/\n\[image attached]$/, ""));

async function callsIn(memory, turns) {
  const details = await Promise.all(turns.map(({ ref }) => memory.context(ref)));
  return details.flatMap(({ contentBlocks }) =>
    contentBlocks.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name)),
  );
}

describe.each(Object.keys(CORPORA))("the %s corpus", (corpus) => {
  const expected = expectationsOf(corpus);
  const words = expected.flatMap(({ needles }) => needles);
  let home: Home;
  let memory: Memory;
  beforeAll(async () => {
    home = new Home().copyCorpus(corpus);
    memory = await home.refreshed();
  });
  afterAll(() => home.dispose());

  test("lists its sessions and no sub-agent, and skips nothing", async () => {
    const listed = await memory.sessions({ limit: 100 });
    expect(listed.map(({ sessionId }) => sessionId).sort()).toEqual(expected.map(({ id }) => id).sort());
    expect((await memory.indexStats()).skipped).toEqual({});
  });

  test.each(expected)("shows the directory, prompts, calls, sub-agents and parent of $name", async (want) => {
    const overview = await memory.context(want.id);
    const own = overview.turns.filter(({ inherited }) => !inherited);
    expect(overview.cwd).toBe(want.cwd);
    if (want.title) expect(overview.title).toBe(want.title);
    expect(overview.branchedFrom?.sessionId ?? null).toBe(want.parent);
    expect(typedIn(overview.turns.filter(({ inherited }) => inherited))).toEqual(want.inherited);
    expect(typedIn(own)).toEqual(want.prompts);
    expect(typedIn(own.filter(({ abandoned }) => abandoned))).toEqual(want.abandoned);
    expect(await callsIn(memory, own)).toEqual(want.calls);

    const idsOf = (agents) => agents.map(({ agentId }) => agentId).sort();
    expect(idsOf(overview.agents)).toEqual(idsOf(want.agents));
    for (const { agentId, task, calls } of want.agents) {
      const agent = await memory.context(want.id, { agent: agentId });
      expect(agent.parentToolCallId).not.toBeNull();
      const [{ userMessage, agentMessages }] = agent.overview.turns;
      expect(userMessage ?? agentMessages[0].body).toBe(task);
      expect(await callsIn(memory, agent.overview.turns)).toEqual(calls);
    }
  });

  test.each(expected)("finds each needle of $name there, and in none of its forks", async (want) => {
    const forks = expected.filter(({ parent }) => parent).map(({ id }) => id);
    for (const word of want.needles) {
      const hits = await find(memory, `"${word}"`);
      const own = hits.filter(({ sessionId }) => sessionId === want.id);
      expect(own, word).toHaveLength(REPEATS[corpus][word] ?? 1);
      const places = await placesOf(memory, `"${word}"`);
      expect(places.filter((place) => forks.some((id) => id !== want.id && place.startsWith(id)))).toEqual(
        [],
      );
      expect(JSON.stringify(await memory.context(own[0].ref, { full: true }))).toContain(word);
    }
  });

  test("gives no hit for instructions, skills or hook context", async () => {
    for (const word of [...INJECTED_WORDS, ...expected.flatMap(({ injected }) => injected)])
      expect(await placesOf(memory, word), word).toEqual([]);
  });

  const files = filesIn(join(fixtures, corpus, "home")).map((path) => ({
    path: join(CORPORA[corpus], path),
    bytes: readFileSync(join(fixtures, corpus, "home", path)),
  }));
  const queries = [...words, "rounding", "the cart", "retry limit"];

  test.each([
    { order: "by name", files },
    { order: "in reverse", files: files.toReversed() },
    { order: "smallest first", files: files.toSorted((a, b) => a.bytes.length - b.bytes.length) },
    { order: "largest first", files: files.toSorted((a, b) => b.bytes.length - a.bytes.length) },
  ])("reads the same when its files arrive one by one, $order", async ({ files }) => {
    const arriving = temporaryHome();
    const grown = await arriving.open();
    for (const { path, bytes } of files) {
      arriving.write(path, bytes);
      await grown.refresh();
    }
    expect(await portraitOf(grown, queries)).toEqual(await portraitOf(await arriving.afresh(), queries));
  });

  test("reads the same when its files grow in pieces that end mid-line", async () => {
    const arriving = temporaryHome();
    const grown = await arriving.open();
    const pieces = 11;
    for (let piece = 1; piece <= pieces; piece++) {
      for (const { path, bytes } of files) {
        const grows = path.endsWith(".jsonl") && !path.endsWith("session_index.jsonl");
        if (grows) arriving.write(path, bytes.subarray(0, Math.ceil((bytes.length * piece) / pieces)));
        else if (piece === 1) arriving.write(path, bytes);
      }
      await grown.refresh();
    }
    expect(await portraitOf(grown, queries)).toEqual(await portraitOf(await arriving.afresh(), queries));
  });

  test("reads the same from the archive alone, and from memory alone", async () => {
    const copy = temporaryHome().copyCorpus(corpus);
    const archived = await copy.refreshed();
    const { sessions, ...before } = await portraitOf(archived, queries);
    expect(await portraitOf(await copy.refreshed({ ephemeral: true }), queries)).toEqual({
      sessions,
      ...before,
    });

    copy.remove(CORPORA[corpus], ".backtrail/index");
    await archived.refresh();
    expect(await portraitOf(archived, queries)).toEqual({
      ...before,
      sessions: sessions.map((session) => ({ ...session, sourceExists: false })),
    });
  });
});
