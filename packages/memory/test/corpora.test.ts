import { CORPORA, Home } from "@backtrail/testing/home";
import { find, placesOf } from "@backtrail/testing/results";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../src/index.js";
import { expectationsOf } from "./expectations.js";

const INJECTED_WORDS = ["pangolinrules", "agentsmdmarker", "hookmarker"];
/** Needles that several records of one session hold in different words, such as a command and its output. */
const REPEATS = {
  "claude-code": { hyraxshell: 2, colugomail: 3 },
  codex: { jerboacode: 2, okapicount: 2 },
  copilot: {},
};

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
});
