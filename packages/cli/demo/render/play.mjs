import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { Checkout, shaOf } from "./checkout.mjs";
import { dice, uuid } from "./seeded.mjs";
import { playSteps } from "./steps.mjs";

const PROVIDERS = ["claude", "codex", "copilot"];
const EMPTY_CONTEXT = 14_000;

/** Plays every script in `folder`, oldest first, into sessions with ids, times and token counts. */
export function playSessions(folder) {
  const scripts = readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .sort()
    .map((file) => blaming(`sessions/${file}`, () => readScript(folder, file)))
    .sort((a, b) => a.start - b.start);
  const checkouts = new Map();
  const sessions = new Map();
  for (const script of scripts) {
    if (!checkouts.has(script.project)) checkouts.set(script.project, new Checkout());
    const play = () => playSession(script, checkouts.get(script.project), sessions);
    sessions.set(script.name, blaming(`sessions/${script.name}.yaml`, play));
  }
  return [...sessions.values()];
}

function blaming(place, work) {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${place}: ${cause.message}`, { cause });
  }
}

function readScript(folder, file) {
  const withHashes = (_, value) =>
    typeof value === "string" ? value.replace(/\{\{sha (.+?)\}\}/g, (_, subject) => shaOf(subject)) : value;
  const script = parse(readFileSync(new URL(file, folder), "utf8"), withHashes);
  for (const field of ["title", "project", "provider", "start", "turns"]) {
    if (!script?.[field]) throw new Error(`"${field}" is missing`);
  }
  if (!PROVIDERS.includes(script.provider))
    throw new Error(`"provider" is not one of ${PROVIDERS.join(", ")}`);
  const start = Date.parse(script.start);
  if (Number.isNaN(start)) throw new Error('"start" is not an ISO time');
  return { ...script, start, name: file.slice(0, -".yaml".length) };
}

function playSession(script, checkout, earlier) {
  const { name, title, project, provider, start, branch = "main", forkOf } = script;
  const parent = earlier.get(forkOf);
  if (forkOf && (parent?.provider !== provider || provider === "copilot")) {
    throw new Error('"forkOf" must name an earlier Claude Code or Codex session of the same provider');
  }
  const firstTurn = parent ? parent.firstTurn + parent.turns.length : 0;
  const cwd = `/home/dev/${project}`;
  const session = { name, id: uuid(name), title, project, provider, start, branch, cwd, parent, firstTurn };
  session.agents = new Map();
  const stage = { session, now: start, context: parent?.context ?? EMPTY_CONTEXT };
  const own = script.discarded ? checkout.clone() : checkout;
  const turns = script.turns.map((turn, index) =>
    blaming(`turn ${firstTurn + index}`, () => {
      if (!turn.user || !Array.isArray(turn.steps)) throw new Error('a turn needs "user" and "steps"');
      if (turn.rewound && provider !== "claude") throw new Error('only a claude turn can be "rewound"');
      const key = `${name}/${index}`;
      stage.now += index === 0 ? 4000 : dice(key)(40_000, 600_000);
      stage.checkout = turn.rewound ? own.clone() : own;
      const { now: at, context: contextBefore } = stage;
      if (turn.summary) stage.context = EMPTY_CONTEXT;
      const calls = playSteps(turn.steps, stage, key);
      const { user: prompt, summary, rewound } = turn;
      return { key, prompt, summary, rewound, at, contextBefore, calls };
    }),
  );
  return { ...session, turns, end: stage.now, context: stage.context };
}
