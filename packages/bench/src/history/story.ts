import { Random, times } from "./random.js";
import { COMMON_WORDS, Text } from "./text.js";

/** A word that occurs in one place of a history only. */
export interface Needle {
  needle: string;
  where: "prompt" | "reply" | "thinking" | "toolInput" | "toolResult";
  sessionId: string;
  provider: "claude" | "codex";
}

export type ToolUse =
  | { tool: "Read"; file: string; output: string }
  | { tool: "Edit"; file: string; before: string; after: string; original: string }
  | { tool: "WebFetch"; url: string; output: string }
  | { tool: "Bash"; command: string; output: string; failed?: boolean };

export interface Turn {
  prompt: string;
  steps: { thinking: string; remark: string; use: ToolUse }[];
  reply: string;
}

interface GeneratedProject {
  cwd: string;
  files: string[];
  lastReads: ToolUse[];
}

/** A session while it is written. */
export interface SessionDraft {
  id: string;
  provider: Needle["provider"];
  project: GeneratedProject;
  /** The time of its last record, in milliseconds. */
  clock: number;
  /** It ends with the turn that takes `bytes` past this. */
  size: number;
  bytes: number;
}

/** In the instructions that every session repeats, and nowhere else. */
export const ECHOED_WORD = "zqechoedrule";

const NEEDLE_LETTERS = [..."bcdfghjklmnpqrtvwxz"];
const COMMANDS = [
  "npm test",
  "npm run build",
  "git status",
  "git diff",
  "git merge --ff-only main",
  "gh release create v1.2.0",
  "npx wrangler pages deploy dist",
  "docker compose up -d",
];

/**
 * Invents what happened in sessions, in no provider's format. The shares of talk, tool input and tool output
 * are near those of real Claude Code transcripts.
 */
export class Story {
  readonly random: Random;
  readonly text: Text;
  readonly projects: readonly GeneratedProject[];
  readonly instructions: string;
  readonly needles: Needle[] = [];
  readonly #now: number;

  constructor(seed: number, now: number) {
    const random = new Random(seed);
    const text = new Text(random);
    this.random = random;
    this.text = text;
    this.#now = now;
    this.projects = times(40, (i) => ({
      cwd: `/home/dev/work/${COMMON_WORDS[(i * 7) % COMMON_WORDS.length]}-${random.pick(["api", "web", "worker", "cli"])}`,
      files: times(120, () => `src/${text.word()}/${text.identifier()}.ts`),
      lastReads: [],
    }));
    this.instructions = `# Project rules\n${text.prose(2500)}\nAlways run the ${ECHOED_WORD} check.`;
  }

  /** Moves the session's clock on, and gives the time of its next record. */
  tick(session: SessionDraft): string {
    session.clock += 200 + this.random.below(5000);
    return new Date(Math.min(session.clock, this.#now)).toISOString();
  }

  turn(session: SessionDraft): Turn {
    const { random, text } = this;
    const said = (where: Needle["where"], median: number, sigma: number, chance: number) =>
      this.#plant(text.prose(random.skewed(median, sigma)), where, session, chance);
    return {
      prompt: said("prompt", 130, 1.1, 0.01),
      steps: times(Math.min(random.skewed(5, 1), 80), () => ({
        thinking: random.chance(0.35) ? said("thinking", 350, 1, 0.002) : "",
        remark: random.chance(0.4) ? text.prose(random.skewed(90, 0.6)) : "",
        use: this.#toolUse(session),
      })),
      reply: said("reply", 600, 0.8, 0.01),
    };
  }

  #toolUse(session: SessionDraft): ToolUse {
    const { random, text } = this;
    const { project } = session;
    const roll = random.next();
    const file = `${project.cwd}/${random.pick(project.files)}`;
    if (roll < 0.28) {
      if (project.lastReads.length > 0 && random.chance(0.2)) return random.pick(project.lastReads);
      const read: ToolUse = {
        tool: "Read",
        file,
        output: text.code(Math.min(random.skewed(2200, 1), 90_000)),
      };
      project.lastReads = [read, ...project.lastReads.slice(0, 19)];
      return read;
    }
    if (roll < 0.52) {
      const before = text.code(random.skewed(250, 0.9));
      const after = this.#plant(text.code(random.skewed(450, 1)), "toolInput", session, 0.002);
      return { tool: "Edit", file, before, after, original: text.code(random.skewed(6000, 0.8)) };
    }
    if (roll < 0.54) {
      const url = `https://docs.example.com/${text.word()}/${text.word()}`;
      return { tool: "WebFetch", url, output: text.prose(random.skewed(1500, 0.6)) };
    }
    if (roll < 0.57) {
      const subject = `fix(${text.word()}): ${text.word()} ${text.word()} ${text.word()}`;
      const output = `[main ${random.hex(7)}] ${subject}\n 2 files changed, ${random.below(90)} insertions(+)`;
      return { tool: "Bash", command: `git commit -am "${subject}"`, output };
    }
    const command = random.chance(0.5) ? random.pick(COMMANDS) : `rg -n ${text.identifier()} src`;
    const log = text.log(Math.min(random.skewed(420, 1.5), 30_000));
    const output = this.#plant(log, "toolResult", session, 0.003);
    return { tool: "Bash", command, output, failed: random.chance(0.08) };
  }

  #plant(text: string, where: Needle["where"], session: SessionDraft, chance: number): string {
    if (this.random.next() > chance) return text;
    const needle = `zq${times(9, () => this.random.pick(NEEDLE_LETTERS)).join("")}`;
    this.needles.push({ needle, where, sessionId: session.id, provider: session.provider });
    return `${text} ${needle}`;
  }
}
