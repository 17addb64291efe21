import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeAdapter, codexAdapter, copilotAdapter, discover, readTranscript } from "../src/index.js";
import {
  abandonedPrompts,
  actionsIn,
  corpus,
  hits,
  ofType,
  partsOf,
  resultOf,
  textsOf,
  typedPrompts,
} from "./support.js";

const claude = corpus(claudeAdapter, "claude-code");
const codex = corpus(codexAdapter, "codex");
const copilot = corpus(copilotAdapter, "copilot");

function expectCommitsAndFiles(session, want) {
  const commits = actionsIn(session, "commit");
  expect(commits.map(({ sha, subject }) => [sha, subject])).toEqual(
    (want.commits ?? []).map(({ sha, subject }) => [sha.slice(0, 7), subject]),
  );
  if (!want.filesChanged) return;
  const absolute = (paths) => paths.map((path) => posix.resolve(want.cwd, path));
  expect(absolute(actionsIn(session, "fileChange").map(({ path }) => path))).toEqual(
    absolute(want.filesChanged),
  );
}

/** Keys by type of event, for the main file of a session. */
function keysOf(adapter, root, sessionId, type) {
  const source = [...discover(adapter, root)].find(
    ({ stream }) => stream.sessionId === sessionId && stream.role === "main",
  );
  const events = [...readTranscript(adapter, source)];
  const retracted = new Set(ofType(events, "retract").map(({ key }) => key));
  return ofType(events, type).filter(({ key }) => !retracted.has(key));
}

describe("Claude Code", () => {
  test("lists the sessions and no others", () => {
    expect([...claude.sessions.keys()].sort()).toEqual(claude.expected.map(({ id }) => id).sort());
  });

  test.each(claude.expected)("reads $name", (want) => {
    const session = claude.sessions.get(want.id);
    expect(session.skipped).toEqual({});
    expect(session.facts.cwd).toBe(want.cwd);
    expect(session.facts.repositoryRoot).toBe(want.launchedFrom);
    expect(session.facts.customTitle ?? null).toBe(want.title);
    expect(session.facts.forkedFrom).toBe(want.fork?.parent);
    expect(typedPrompts(session)).toEqual([...(want.fork?.inheritedPrompts ?? []), ...want.prompts]);
    expect(abandonedPrompts(session)).toEqual(want.rewind?.abandonedPrompts ?? []);
    if (want.aiTitle) expect(session.facts.title).toBe(want.aiTitle);
    for (const { word, where } of want.needles) {
      const injected = ["command_expansion", "skill_body", "hook_context"].includes(where);
      expect(hits(session, word).length > 0, word).toBe(!injected);
    }
    expect(hits(session, "pangolinrules")).toEqual([]);
    if (want.fork) return;

    // The client adds defaults to the input that the model gave.
    const calls = partsOf(session, "toolCall");
    expect(
      calls.map((call) => [call.callId, call.name, call.input, resultOf(session, call).isError]),
    ).toMatchObject(want.toolCalls.map(({ id, name, input, isError = false }) => [id, name, input, isError]));
    expectCommitsAndFiles(session, want);
    if (want.filesRead)
      expect(actionsIn(session, "fileRead").map(({ path }) => path)).toEqual(
        expect.arrayContaining(want.filesRead),
      );
    expect(session.agents).toHaveLength(want.subagents.length);
    for (const {
      agentId,
      toolUseId,
      description,
      background,
      prompt,
      toolCalls,
      parentToolUseId,
    } of want.subagents) {
      const agent = session.agents.find((each) => each.agentId === agentId);
      expect(agent.facts).toMatchObject({
        parentToolCallId: toolUseId,
        description,
        isBackground: background,
      });
      expect(agent.facts.parentAgentId).toBe(
        want.subagents.find((each) => each.toolUseId === parentToolUseId)?.agentId,
      );
      expect(textsOf(agent)[0]).toBe(prompt);
      expect(
        partsOf(agent, "toolCall").map(({ callId: id, name, input }) => ({ id, name, input })),
      ).toMatchObject(toolCalls);
    }
  });

  const named = (name) => claude.expected.find((each) => each.name === name).id;

  test.each([
    { name: "basic", calls: 9 },
    { name: "subagents", calls: 12 },
    { name: "errors", calls: 2 },
  ])("counts each of the $calls replies of $name once", ({ name, calls }) => {
    expect(claude.sessions.get(named(name)).tokens).toEqual({ input: 420 * calls, output: 50 * calls });
  });

  test("shows commands as typed, a summary bare and a report clean", () => {
    const session = (name) => claude.sessions.get(named(name));
    expect(textsOf(session("interactive"), "prompt")).toEqual(
      expect.arrayContaining(["!echo hyraxshell", "/rename Coupon work"]),
    );
    expect(textsOf(session("commands"), "prompt").filter((text) => text.startsWith("/"))).toEqual([
      "/review-cart overflow caracalargs",
      "/usage",
    ]);
    expect(partsOf(session("commands"), "attachment")).toMatchObject([
      { path: "/home/dev/shop-api/src/cart.js" },
    ]);
    expect(textsOf(session("compact"), "summary")).toEqual([
      "The user planned an endpoint. Summary word: binturongsummary.",
    ]);
    expect(textsOf(session("subagents"), "toolResult")[0]).toBe("Audit done: no further problems.");
    expect(textsOf(session("subagents").agents[0], "toolResult")[1]).toBe("The docs have one note.");
    expect(actionsIn(session("web"), "webSearch")[0].results).toEqual([
      { title: "Idempotency guide markhorsearch", url: "https://docs.example.com/idempotency" },
    ]);
  });
});

describe("Codex", () => {
  const topLevel = codex.expected.filter(({ parent }) => parent === null);

  function expectCalls(thread, want) {
    const nameOf = ({ name, namespace }) => (namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name);
    const calls = partsOf(thread, "toolCall");
    expect(calls.map(({ name }) => name)).toEqual(
      want.toolCalls.flatMap((call) => [
        nameOf(call),
        ...(call.nested ?? []).map((name) => name.replace(" (fails)", "")),
      ]),
    );
    const direct = calls.filter(({ callId }) => !callId.startsWith("exec-"));
    want.toolCalls.forEach(({ input, fails = false }, index) => {
      if (!input.targets) expect(direct[index].input).toEqual(typeof input === "string" ? { input } : input);
      expect(resultOf(thread, direct[index])?.isError ?? false).toBe(fails);
    });
  }

  test("lists the sessions, and no sub-agent among them", () => {
    expect([...codex.sessions.keys()].sort()).toEqual(topLevel.map(({ id }) => id).sort());
  });

  test.each(topLevel)("reads $label", (want) => {
    const session = codex.sessions.get(want.id);
    const copies = want.forkParent !== null && !session.facts.continues;
    expect(session.skipped).toEqual({});
    expect(session.facts.cwd).toBe(want.cwd);
    expect(session.facts.forkedFrom ?? null).toBe(want.forkParent);
    expect(typedPrompts(session)).toEqual([...(copies ? want.inheritedPrompts : []), ...want.prompts]);
    expect(abandonedPrompts(session)).toEqual(want.revertedPrompts ?? []);
    expect(partsOf(session, "summary")).toHaveLength(want.compactions ?? 0);
    expect(session.agents.map(({ agentId }) => agentId)).toEqual(want.subagents);
    if (want.title) expect(session.facts.title).toBe(want.title);
    for (const command of want.userShell ?? []) expect(hits(session, `!${command}`)).toHaveLength(1);
    for (const { word, where } of want.needles) {
      // A script and the patch that it applies are two calls.
      expect(hits(session, word), word).toHaveLength(where === "patch inside exec script" ? 2 : 1);
    }
    expect([...hits(session, "agentsmdmarker"), ...hits(session, "hookmarker")]).toEqual([]);
    if (copies) return;
    expectCalls(session, want);
    expectCommitsAndFiles(session, want);
  });

  test.each(codex.expected.filter(({ parent }) => parent !== null))("reads $label", (want) => {
    const parent = codex.sessions.get(want.parent);
    const agent = parent.agents.find(({ agentId }) => agentId === want.id);
    expect(agent.facts.cwd).toBe(want.cwd);
    expect(textsOf(agent, "prompt")).toEqual([want.task]);
    expect(textsOf(agent, "reply").join()).toContain(want.needles[0].word);
    expect(
      partsOf(parent, "toolCall").find(({ callId }) => callId === agent.facts.parentToolCallId).input.message,
    ).toBe(want.task);
    expectCalls(agent, want);
  });

  test.each([
    { label: "exec, direct tools, resumed twice", input: 9000, output: 450 },
    { label: "exec fork", input: 2000, output: 100 },
    { label: "code mode, two v2 sub-agents", input: 9000, output: 450 },
    { label: "automatic compaction mid-turn", input: 272_000, output: 150 },
    { label: "history_mode legacy (app-server)", input: 3000, output: 150 },
  ])("counts the tokens of $label", ({ label, input, output }) => {
    expect(codex.sessions.get(codex.expected.find((each) => each.label === label).id).tokens).toEqual({
      input,
      output,
    });
  });
});

describe("Copilot CLI", () => {
  test("lists the sessions", () => {
    expect([...copilot.sessions.keys()].sort()).toEqual(copilot.expected.map(({ id }) => id).sort());
  });

  const callsOf = (thread) =>
    partsOf(thread, "toolCall").map((call) => ({
      name: call.name,
      input: call.input.input ?? call.input,
      ...(resultOf(thread, call)?.isError && { fails: true }),
    }));

  test.each(copilot.expected)("reads $label", (want) => {
    const session = copilot.sessions.get(want.id);
    expect(session.skipped).toEqual({});
    expect(session.facts.cwd).toBe(want.cwd);
    expect(session.facts.forkedFrom ?? null).toBe(want.forkParent);
    expect(session.facts.customTitle).toBe(want.title);
    expect(typedPrompts(session)).toEqual([...(want.inheritedPrompts ?? []), ...want.prompts]);
    for (const { word } of want.needles) expect(hits(session, word), word).toHaveLength(1);
    expect([...hits(session, "agentsmdmarker"), ...hits(session, "hookmarker")]).toEqual([]);
    if (want.forkParent) return;
    expect(callsOf(session)).toEqual(want.toolCalls);
    expectCommitsAndFiles(session, want);
    expect(
      session.agents.map((agent) => [
        agent.agentId,
        textsOf(agent, "prompt"),
        callsOf(agent),
        agent.facts.parentToolCallId,
      ]),
    ).toEqual(
      want.subagents.map(({ id, task, toolCalls }) => [
        id,
        [task],
        toolCalls,
        partsOf(session, "toolCall").at(-1).callId,
      ]),
    );
  });

  test("counts sub-agents' and compaction's tokens, and not the shutdown totals", () => {
    expect(copilot.sessions.get("f0370291-98cc-4b45-b1c0-70aa7bfc2ce1").tokens).toEqual({
      input: 6000,
      output: 300,
    });
    expect(copilot.sessions.get("396dfe0c-0933-473d-a645-056525374981").tokens).toEqual({
      input: 6000,
      output: 300,
    });
  });
});

describe("forks that copy history", () => {
  const forks = [
    ...claude.expected
      .filter(({ fork }) => fork)
      .map((want) => ({ ...want, ...want.fork, adapter: claudeAdapter, root: claude.root })),
    ...copilot.expected
      .filter(({ forkParent }) => forkParent)
      .map((want) => ({ ...want, parent: want.forkParent, adapter: copilotAdapter, root: copilot.root })),
    ...codex.expected
      .filter(({ label }) => label === "fork of a legacy session")
      .map((want) => ({ ...want, parent: want.forkParent, adapter: codexAdapter, root: codex.root })),
  ];

  test.each(forks)(
    "$id shares every key with its parent up to its own prompt",
    ({ adapter, root, id, parent, prompts }) => {
      const novel = (type) => {
        const inherited = new Set(keysOf(adapter, root, parent, type).map(({ key }) => key));
        return keysOf(adapter, root, id, type).filter(({ key }) => !inherited.has(key));
      };
      const talk = novel("part").filter(
        ({ part }) => part.type === "reply" || (part.type === "prompt" && !part.form),
      );
      expect(talk.map(({ part }) => (part.type === "prompt" ? part.text : "reply"))).toEqual([
        prompts[0],
        "reply",
      ]);
      expect(novel("usage")).toHaveLength(1);
      if (adapter === claudeAdapter) return;
      const own = keysOf(adapter, root, id, "turn").filter((turn) => turn.own);
      expect(own.map(({ turn }) => turn)).toEqual([talk[0].turn]);
    },
  );
});
