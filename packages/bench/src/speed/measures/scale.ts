import { join } from "node:path";
import type { SessionInfo } from "@backtrail/memory";
import { removeTree } from "@backtrail/schema/files";
import { largestSessionIn } from "../files.js";
import { backtrail, runJson, runWatched } from "../processes.js";
import { duration, memoryRow, row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";

const GROWTH = 10;
const MOST = { time: 12, memory: 2 };
const EVENTS_PER_SESSION = 25;
const EVENTS_OF_ONE_SESSION = 500;

/** One way in which a history grows. `turns` are spread over sessions of `turnsPerSession`. */
interface Shape {
  turns: number;
  turnsPerSession: number;
  events: number;
}

const SHAPES: Record<string, (count: number) => Shape> = {
  sessions: (count) => ({ turns: Math.max(count, 2), turnsPerSession: 1, events: 0 }),
  events: (count) => ({
    turns: Math.ceil(count / EVENTS_OF_ONE_SESSION) + 2,
    turnsPerSession: 1,
    events: count,
  }),
  "turns of one session": (count) => ({ turns: count + 1, turnsPerSession: count, events: 0 }),
};

type Figures = Map<string, { ms: number; peakMb: number }>;

/** How time and memory grow with ten times the sessions, the events, or the turns of one session. */
export async function scale(folder: string, sessions: number): Promise<SpeedRow[]> {
  const rows: SpeedRow[] = [];
  for (const [name, shapeOf] of Object.entries(SHAPES)) {
    const count = name === "events" ? sessions * EVENTS_PER_SESSION : sessions;
    const small = await runCommands(join(folder, "scale"), shapeOf(Math.ceil(count / GROWTH)));
    const large = await runCommands(join(folder, "scale"), shapeOf(count));
    rows.push(
      ...rowsOf(`scale-${name.split(" ")[0]}`, `${count.toLocaleString("en")} ${name}`, small, large),
    );
  }
  return rows;
}

async function runCommands(folder: string, { turns, turnsPerSession, events }: Shape): Promise<Figures> {
  const folders = { home: join(folder, "home"), data: join(folder, "data") };
  const figures: Figures = new Map();
  const time = async (name: string, ...args: string[]) => {
    figures.set(name, await runWatched(backtrail(folders, ...name.split(" ").slice(0, 1), ...args)));
  };
  removeTree(folder);
  try {
    await runTask("writeTalk", folders.home, turns, turnsPerSession);
    await runTask("writeEvents", folders, events);
    const { sessionId } = largestSessionIn(folders.home);
    await time("index");
    await time("search", "file test error");
    for (const name of ["sessions", "events", "stats", "doctor"]) await time(name);
    await time("export", sessionId, "--output", join(folder, "export"));
    await time("backup", join(folder, "backup"));
    await time("sync", join(folder, "shared"));
    await time("sync with nothing new", join(folder, "shared"));
    const latest = async () =>
      (await runJson<SessionInfo[]>(backtrail(folders, "sessions", "--limit", "1")))[0];
    // A fixed text might occur at only one of the two sizes.
    await time("forget --text", "--text", (await latest())?.firstMessage.slice(0, 30) ?? "", "--yes");
    await time("forget --session", "--session", sessionId, "--yes");
    await time("forget --project", "--project", (await latest())?.project ?? "", "--yes");
  } finally {
    removeTree(folder);
  }
  return figures;
}

/** For each target, the command that comes off worst. */
function rowsOf(id: string, what: string, small: Figures, large: Figures): SpeedRow[] {
  const worst = (valueFor: (name: string) => number) =>
    [...large.keys()]
      .map((name) => ({ name, value: valueFor(name) }))
      .reduce((a, b) => (b.value > a.value ? b : a));
  const of = (figures: Figures, name: string) => figures.get(name) ?? { ms: Number.NaN, peakMb: Number.NaN };
  const growth = (key: "ms" | "peakMb", noun: keyof typeof MOST) => {
    const { name, value } = worst((each) => of(large, each)[key] / of(small, each)[key]);
    const measure = `Growth of ${noun} from a tenth to ${what}`;
    return row({
      id: `${id}-${noun}`,
      measure,
      figure: name,
      value,
      unit: " ×",
      target: { atMost: MOST[noun] },
    });
  };
  const peak = worst((name) => of(large, name).peakMb);
  const times = ["index", "sync with nothing new", "forget --session", "forget --project"].map((name) => {
    const { ms } = of(large, name);
    return row({
      id: `${id}-${name.replace(/\W+/g, "-")}`,
      measure: `${name}, ${what}`,
      figure: duration(ms),
      value: ms,
      unit: " ms",
      target: null,
    });
  });
  return [
    growth("ms", "time"),
    growth("peakMb", "memory"),
    memoryRow(`${id}-peak`, `Peak memory with ${what}`, peak.value, peak.name),
    ...times,
  ];
}
