import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { machineOf } from "@backtrail/schema/log";
import { times } from "../../history/random.js";
import { Story } from "../../history/story.js";
import { sessionsIn } from "../files.js";
import { envOf, type Folders } from "../processes.js";

const SPAN_MS = 180 * 86_400_000;
const AT_ONCE = 1000;

/** Logs this many edits and commands of the home's sessions, as hooks would have over half a year. */
export function writeEvents(folders: Folders, count: number): void {
  const now = Date.now();
  const { random, text, projects } = new Story(1, now);
  const sessions = sessionsIn(folders.home, "modifiedAt").reverse();
  const logs = join(folders.data, "events", machineOf(envOf(folders)).id);
  mkdirSync(logs, { recursive: true, mode: 0o700 });
  const timeOf = (number: number) => new Date(now - SPAN_MS * (1 - number / count)).toISOString();
  const lineOf = (number: number) => {
    const { cwd, files } = random.pick(projects, 2.5);
    const event = {
      event_id: `evt-${random.hex(16)}`,
      timestamp: timeOf(number),
      session_id: sessions[Math.floor((number / count) * sessions.length)]?.sessionId,
      provider: "codex",
      cwd,
      project: cwd.split("/").at(-1),
      ...(random.chance(0.7)
        ? { type: "file_edit", file_path: `${cwd}/${random.pick(files)}`, summary: text.sentence() }
        : { type: "custom_note", summary: text.prose(120) }),
    };
    return `${JSON.stringify(event)}\n`;
  };
  for (let first = 0; first < count; first += AT_ONCE) {
    const lines = times(Math.min(AT_ONCE, count - first), (at) => lineOf(first + at));
    appendFileSync(join(logs, `${timeOf(first).slice(0, 7)}.jsonl`), lines.join(""), { mode: 0o600 });
  }
}
