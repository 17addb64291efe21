import { buildGraph, linkObservations, type Observation } from "@backtrail/causal-graph";
import { DatabaseSync } from "@photostructure/sqlite";

const TYPES = ["discovery", "discovery", "decision", "bugfix", "feature", "change", "refactor"];
const PER_SESSION = 20;
const PROJECTS = 10;
/** One in this many reads and changes the same file of one project. */
const HOT_EVERY = 100;

/** Observations of which a sixth state a reason. Each has two concepts, reads two files and may change one. */
function* generateObservations(count: number): Generator<Observation> {
  let state = 1;
  const below = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const words = (length: number) =>
    Array.from({ length }, () => `w${below(below(3000) + 1).toString(26)}ord`).join(" ");
  const file = () => `src/module${below(500)}.ts`;
  let title = "";
  for (let index = 0; index < count; index++) {
    const session = Math.floor(index / PER_SESSION);

    const isHot = index % HOT_EVERY === 0;
    const hasHot = session % (HOT_EVERY / PER_SESSION) === 0;
    const type = TYPES[below(TYPES.length)] ?? "change";
    const reason = below(6) === 0 ? ` because ${title}` : "";
    title = words(6);
    yield {
      id: `${index}`,
      type,
      time: Date.UTC(2026, 0) + index * 300_000,
      project: `project${hasHot ? 0 : session % PROJECTS}`,
      sessionId: `session${session}`,
      title,
      narrative: `${words(15)}${reason}. ${words(20)}.`,
      concepts: [`topic${below(300)}`, "how-it-works"],
      filesRead: [isHot ? "src/hot.ts" : file(), file()],
      filesModified: isHot ? ["src/hot.ts"] : type === "discovery" ? [] : [file()],
    };
  }
}

/**
 * The peak of memory includes the observations themselves.
 *
 * @param isWhole - Also put every node and edge into graphology, which Backtrail does only for a neighbourhood.
 */
export function buildCausalGraph(
  count: number,
  isWhole: boolean,
): { ms: number; edges: number; peakMb: number } {
  const observations = [...generateObservations(count)];
  const start = performance.now();
  const edges = isWhole
    ? buildGraph(observations).size
    : Array.from(linkObservations(observations), (linked) => linked.edges).flat().length;
  return { ms: performance.now() - start, edges, peakMb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
}

/** Writes the same observations as a claude-mem database. */
export function writeClaudeMem(path: string, count: number): void {
  const database = new DatabaseSync(path);
  database.exec(`BEGIN; DROP TABLE IF EXISTS observations;
    CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, type, title, narrative,
      created_at_epoch INTEGER, concepts, files_read, files_modified)`);
  const insert = database.prepare("INSERT INTO observations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const each of generateObservations(count)) {
    const { sessionId = "", project, type, title = "", narrative = "", time } = each;
    const lists = [each.concepts, each.filesRead, each.filesModified].map((list) => JSON.stringify(list));
    insert.run(sessionId, project, type, title, narrative, time, ...lists);
  }
  database.exec("COMMIT");
  database.close();
}
