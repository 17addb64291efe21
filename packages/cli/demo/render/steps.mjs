import { shaOf } from "./checkout.mjs";
import { expandLogs } from "./logs.mjs";
import { dice, hex, uuid } from "./seeded.mjs";

const SUPPORTED = {
  claude: ["read", "write", "edit", "run", "commit", "revert", "search", "fetch", "agent"],
  codex: ["read", "write", "edit", "run", "commit", "revert", "search"],
  copilot: ["read", "write", "edit", "run", "commit", "revert", "agent"],
};

/**
 * Plays a turn's steps and groups them into model calls: thinking, then text, then at most one tool.
 * `stage` holds the session, its checkout, its clock and the size of its context, and is moved on.
 */
export function playSteps(steps, stage, seed) {
  const calls = [];
  let pending = {};
  const finish = (step) => {
    const key = `${seed}/${calls.length}`;
    const roll = dice(key);
    stage.now += roll(3000, 25_000);
    const at = stage.now;
    const tool = step && playTool(step, stage, key);
    stage.now += tool ? roll(200, 9000) : 0;
    const output = 30 + Math.ceil(JSON.stringify([pending, step?.diff, step?.run]).length / 4);
    const usage = { cached: stage.context, input: stage.context + roll(80, 600), output };
    stage.context = usage.input + output + Math.ceil((tool?.out ?? tool?.text ?? "").length / 4);
    calls.push({ ...pending, key, tool, at, doneAt: stage.now, usage });
    pending = {};
  };
  for (const step of steps) {
    if (!step.think && !step.say) {
      finish(step);
      continue;
    }
    if (pending.say || (step.think && pending.think)) finish();
    Object.assign(pending, step);
  }
  if (!pending.say) throw new Error('a turn must end with a "say" step');
  finish();
  return calls;
}

function playTool(step, stage, key) {
  const { checkout, session } = stage;
  const [kind] = Object.keys(step);
  if (!SUPPORTED[session.provider].includes(kind)) {
    throw new Error(`a ${session.provider} script has no "${kind}" step`);
  }
  const value = step[kind];
  const file = { kind, file: value, path: `${session.cwd}/${value}` };
  const committed = (command, subject) => {
    const out = checkout.commit(subject, session.branch);
    return { kind: "run", command, out, exit: 0, sha: shaOf(subject) };
  };
  switch (kind) {
    case "read":
      return { ...file, text: checkout.read(value, step.text) };
    case "write":
      checkout.write(value, step.text);
      return { ...file, text: step.text };
    case "edit":
      return { ...file, ...checkout.edit(value, step.diff) };
    case "run": {
      const out = expandLogs(step.out ?? "", key, stage.now).trimEnd();
      return { kind, command: value, out, exit: step.exit ?? 0 };
    }
    case "commit":
      return committed(`git add -A && git commit -m "${value}"`, value);
    case "revert":
      checkout.undo(value);
      return committed(`git revert --no-edit ${shaOf(value)}`, `Revert "${value}"`);
    case "search":
      return { kind, query: value, links: step.links ?? [] };
    case "fetch":
      return { kind, url: value, out: step.out.trimEnd() };
    default:
      return playAgent(step, stage, key);
  }
}

function playAgent({ agent: name, description, prompt, steps }, stage, key) {
  const seed = `${stage.session.name}/${name}`;
  const id = stage.session.provider === "claude" ? `a${hex(seed, 16)}` : uuid(seed);
  const inner = { ...stage, context: 6000 };
  const calls = playSteps(steps, inner, key);
  stage.now = inner.now;
  stage.session.agents.set(name, id);
  return { kind: "agent", id, name, description, prompt, calls, out: calls.at(-1).say };
}
