import type { SessionInfo } from "@backtrail/memory";
import { largestSessionIn } from "../files.js";
import { backtrail, runJson } from "../processes.js";
import { bareRow, megabytes, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare, trialOf } from "../timing.js";

export async function listSessions(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const list = backtrail(subject, "sessions", "--limit", "1000");
  const { length } = await runJson<SessionInfo[]>(list);
  const { bareMs, medians } = await againstBare([trialOf(list)], subject.runs * 2);
  return [bareRow("sessions", `sessions, listing ${length}`, Math.max(...medians), bareMs, 4)];
}

/** The slowest of the first, the middle and the last turn. */
export async function openTurn(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const { sessionId, bytes } = largestSessionIn(subject.home);
  const all = await runJson<SessionInfo[]>(
    backtrail(subject, "sessions", "--limit", `${subject.history.sessions}`),
  );
  const turnCount = all.find((session) => session.sessionId === sessionId)?.turnCount;
  if (!turnCount) throw new Error(`The largest session, ${sessionId}, is not listed.`);
  const trials = [0, turnCount >> 1, turnCount - 1].map((turn) =>
    trialOf(backtrail(subject, "context", sessionId, "--turn", `${turn}`)),
  );
  const { bareMs, medians } = await againstBare(trials, subject.runs);
  const measure = `context --turn, largest session (${megabytes(bytes)})`;
  return [bareRow("context", measure, Math.max(...medians), bareMs, 4)];
}

export async function readTimeline(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const [newest] = await runJson<SessionInfo[]>(backtrail(subject, "sessions", "--limit", "1"));
  const commands = { events: ["events"], focus: ["focus", newest?.project ?? ""] };
  const trials = Object.values(commands).map((words) => trialOf(backtrail(subject, ...words)));
  const { bareMs, medians } = await againstBare(trials, subject.runs);
  return Object.keys(commands).map((name, at) => bareRow(name, name, medians[at] ?? Number.NaN, bareMs, 4));
}
