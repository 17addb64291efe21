import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { accepts as claudeAccepts, identify as claudeIdentify } from "../claude/layout.js";
import type { StreamIdentity } from "../stream.js";
import { readTask, TASK_ROLE } from "./task.js";

/** Where the task's name stands in a path: below an account and an organisation, or below their `agent` folder. */
const taskAt = (segments: readonly string[]) => (segments[2] === "agent" ? 3 : 2);

/** Only a task's `.claude` folder is entered. Beside it lie the user's uploads, the outputs and an audit log. */
export function accepts(segments: readonly string[], isDirectory: boolean): boolean {
  if (segments[0] === "skills-plugin") return false;
  const [task, config, ...below] = segments.slice(taskAt(segments));
  if (task === undefined) return isDirectory;
  if (!task.startsWith("local_")) return false;
  if (config === undefined) return isDirectory || task.endsWith(".json");
  return config === ".claude" && (below.length === 0 ? isDirectory : claudeAccepts(below, isDirectory));
}

export function identify(root: string, segments: readonly string[]): StreamIdentity[] {
  const end = taskAt(segments) + 1;
  const path = join(root, ...segments.slice(0, end));
  if (segments.length === end) return taskStreams(path);
  // This throws while the task's file is damaged: an exclusion could not be applied without the project that it names.
  readTask(`${path}.json`);
  return claudeIdentify(join(path, ".claude"), segments.slice(end + 1));
}

/** The task's file names only its latest session, but its title and folders are those of the earlier ones too. */
function taskStreams(file: string): StreamIdentity[] {
  const task = readTask(file);
  if (!task) return [];
  const { cliSessionId, ...kept } = task;
  const projects = join(file.slice(0, -".json".length), ".claude", "projects");
  const transcripts = (existsSync(projects) ? readdirSync(projects, { withFileTypes: true }) : [])
    .flatMap((entry) => (entry.isDirectory() ? readdirSync(join(projects, entry.name)) : []))
    .filter((name) => name.endsWith(".jsonl") && !name.startsWith("agent-"));
  const ids = new Set([
    ...transcripts.map((name) => basename(name, ".jsonl")),
    ...(cliSessionId ? [cliSessionId] : []),
  ]);
  const excerpt = JSON.stringify(kept);
  return [...ids].map((sessionId) => ({ sessionId, role: TASK_ROLE, format: "json", excerpt }));
}
