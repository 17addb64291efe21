import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeCodexSession } from "../../history/codex.js";
import { Story, type Turn } from "../../history/story.js";

/** Turns without tool calls, which are not embedded and would take 7 GB at 100,000 turns. */
class Talk extends Story {
  turns = 0;
  lastTurn = 0;

  override turn(session: { size: number }): Turn {
    if (++this.turns >= this.lastTurn) session.size = 0;
    const { random, text } = this;
    return {
      prompt: text.prose(random.skewed(130, 1.1)),
      steps: [],
      reply: text.prose(random.skewed(600, 0.8)),
    };
  }
}

/** Writes a history of exactly this many prompts, each with its reply. */
export function writeTalk(home: string, turns: number, turnsPerSession = 55): void {
  const now = Date.now();
  const talk = new Talk(1, now);
  const { random } = talk;
  while (talk.turns < turns) {
    talk.lastTurn = Math.min(turns, talk.turns + turnsPerSession);
    writeCodexSession(home, talk, {
      id: random.uuid(),
      provider: "codex",
      project: random.pick(talk.projects, 2.5),
      clock: now - (1 + random.below(180)) * 86_400_000,
      size: Infinity,
      bytes: 0,
    });
  }
  writeFileSync(join(home, "needles.json"), '{ "needles": [] }\n');
}
