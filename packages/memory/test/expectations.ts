import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixtures } from "@backtrail/testing/home";

const INJECTED = ["command_expansion", "skill_body", "hook_context"];

/** The three files of expectations, in one shape. */
export function expectationsOf(corpus: string) {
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
