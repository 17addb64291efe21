import { memoryOf, memoryOfCase } from "@backtrail/testing/home";
import { codex, copilot } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const kindsOf = async (memory, query: string, options = {}) =>
  (await memory.search(query, options)).results.flatMap(({ hits }) => hits.map(({ kind }) => kind));
const skippedIn = async (memory) => (await memory.search("anything")).coverage.skipped;

test("Gemini CLI's wrappers hide no failure or commit, and are no part of the prompt", async () => {
  const memory = await memoryOfCase("gemini-shell-wrapper");
  expect(await memory.sessions()).toMatchObject([
    { title: "please fix the build", firstMessage: "please fix the build" },
  ]);
  expect(await kindsOf(memory, "quokka zebrafish untrusted_context")).toEqual([]);
  expect(JSON.stringify(await memory.fix("Cannot find module 'leftpadx'"))).toContain("require('leftpadx')");
  expect(JSON.stringify(await memory.events({ type: "git_commit" }))).toContain("commit_hash");
  expect(await skippedIn(memory)).toEqual({});
});

test("Codex's messages between agents, speech and loose output are found", async () => {
  const memory = await memoryOfCase("codex-newer-records");
  expect(await kindsOf(memory, "aardvark")).toHaveLength(1);
  expect(await kindsOf(memory, "pangolin")).toEqual(["prompt"]);
  expect(await kindsOf(memory, "okapi")).toEqual(["toolResult"]);
  expect(await skippedIn(memory)).toEqual({});
});

test("Codex's voice frames are speech, and what it writes in two forms is one hit", async () => {
  const frame = (role, text) => ({ type: "frame", channels: { voice_transcript: { role, text } } });
  const memory = await memoryOf(
    codex("c1")
      .record("realtime_item", frame("user", "feed the ibis"))
      .record("realtime_item", frame("assistant", "the stork is next"))
      .item("function_call_output", { id: "f1", name: "notify", output: "crane fed" })
      .event("item_completed", { item: { type: "FunctionCallOutput", id: "f1", output: "crane fed" } })
      .event("item_completed", { item: { type: "Extension", kind: "clock.sleep", id: "s1" } })
      .record("security_risk_score", {})
      .event("model_reroute"),
  );
  expect(await kindsOf(memory, "ibis")).toEqual(["prompt"]);
  expect(await kindsOf(memory, "stork")).toEqual(["reply"]);
  expect(await kindsOf(memory, "crane")).toEqual(["toolResult"]);
  expect(await skippedIn(memory)).toEqual({});
});

test("Copilot CLI's handoff and schedules are found, and its bookkeeping is known", async () => {
  const session = copilot("p1")
    .event("session.handoff", {
      sourceType: "remote",
      summary: "Moved the ibis cache",
      context: "stork branch",
    })
    .turn("Go on")
    .event("session.schedule_created", { id: 1, origin: "user", prompt: "check the crane queue" })
    .event("session.schedule_created", { id: 2, origin: "model", prompt: "wake the heron" })
    .event("session.context_cleared", { messagesCleared: 4, initialMessage: "Only the egret is left" });
  const bookkeeping = `assistant.fusion_phase_completed assistant.fusion_phase_failed external_tool.completed
    external_tool.requested tool_search.activated session.autopilot_objective_changed session.binary_asset
    session.canvas.recorded session.canvas.removed session.completion_receipt session.fusion_completed
    session.fusion_resolved session.fusion_route_failed session.mode_notice_delivered session.model_deselected
    session.permission_recovery session.permissions_changed session.remote_steerable_changed
    session.schedule_cancelled session.schedule_rearmed session.session_limits_changed`;
  for (const type of bookkeeping.split(/\s+/)) session.event(type, {});
  const memory = await memoryOf(session);
  expect(await kindsOf(memory, "ibis stork")).toEqual(["summary"]);
  expect(await kindsOf(memory, "crane")).toEqual(["prompt"]);
  expect(await kindsOf(memory, "heron")).toEqual([]);
  expect(await kindsOf(memory, "egret")).toEqual(["summary"]);
  expect(await skippedIn(memory)).toEqual({});
});
