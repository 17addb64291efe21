import type { Memory } from "@backtrail/memory";
import { markdownTable } from "../command/table.js";
import { withIndexed } from "./home.js";
import { type Label, readLabels, readTruths, type Truth } from "./real-labels.js";

/** By measure, how many were right and of how many. For a measure "per session", the events and the sessions. */
export type RealScores = Record<string, [count: number, of: number]>;

/** A statement that takes longer than this to come to its point has not made it. */
const STATEMENT_CHARACTERS = 600;
/** `why` reads git, so only this many commits of a repository are asked about, evenly spaced. */
const MOST_COMMITS = 70;

/** Scores search and what is derived from history on a home of real transcripts. It writes only to `data`. */
export function scoreRealHistory(home: string, labelsFile: string, data: string): Promise<RealScores> {
  const [labels, truths] = [readLabels(labelsFile), readTruths(home)];
  return withIndexed(home, data, async (memory) => ({
    ...(await scoreSearch(memory, labels)),
    ...(await scoreStatements(memory, labels, "decision")),
    ...(await scoreStatements(memory, labels, "rule")),
    fixes: await scoreFixes(memory, labels),
    commits: await scoreCommits(memory, truths),
  }));
}

/** The scores as a Markdown table. */
export function realTable(scores: RealScores): string {
  return markdownTable(
    ["Measure", "Count", "Of"],
    Object.entries(scores).map(([measure, [count, of]]) => [measure, String(count), String(of)]),
  );
}

async function scoreSearch(memory: Memory, labels: readonly Label[]): Promise<RealScores> {
  const asked: { plain: number; reworded: number; isStrong: boolean }[] = [];
  const doubted: boolean[] = [];
  for (const label of labels) {
    if (label.type === "unanswerable")
      doubted.push((await memory.search(label.text)).confidence !== "strong");
    if (label.type !== "question") continue;
    const rankIn = (results: readonly { sessionId: string | null }[]) =>
      results.findIndex(({ sessionId }) => label.relevant.some(({ session }) => session === sessionId)) + 1 ||
      Infinity;
    const plain = await memory.search(label.text);
    const reworded = await memory.search(label.text, { also: label.also });
    asked.push({
      plain: rankIn(plain.results),
      reworded: rankIn(reworded.results),
      isStrong: plain.confidence === "strong",
    });
  }
  return {
    first: tally(asked.map(({ plain }) => plain === 1)),
    topFive: tally(asked.map(({ plain }) => plain <= 5)),
    rewordedFirst: tally(asked.map(({ reworded }) => reworded === 1)),
    rewordedTopFive: tally(asked.map(({ reworded }) => reworded <= 5)),
    strongAndRight: tally(asked.filter(({ isStrong }) => isStrong).map(({ plain }) => plain <= 3)),
    unanswerableNotStrong: tally(doubted),
  };
}

async function scoreStatements(
  memory: Memory,
  labels: readonly Label[],
  type: "decision" | "rule",
): Promise<RealScores> {
  const events = await memory.events({ type, limit: Infinity });
  const statements = events.map((event) => ({
    session: event.session_id,
    text: `${event.summary} ${event.rationale ?? ""}`.slice(0, STATEMENT_CHARACTERS).toLowerCase(),
  }));
  const found = labels.flatMap((label) =>
    "key" in label && label.type === type
      ? statements.some(
          ({ session, text }) =>
            session === label.session && label.key.every((word) => text.includes(word.toLowerCase())),
        )
      : [],
  );
  const sessions = await memory.sessions({ limit: Infinity });
  return { [`${type}sFound`]: tally(found), [`${type}sPerSession`]: [events.length, sessions.length] };
}

async function scoreFixes(memory: Memory, labels: readonly Label[]): Promise<[number, number]> {
  const right: boolean[] = [];
  for (const { error, files } of labels.filter((label) => label.type === "fix")) {
    const changes = (await memory.fix(error)).fixes[0]?.changes ?? [];
    right.push(changes.some(({ path }) => files.some((file) => path.endsWith(file) || file.endsWith(path))));
  }
  return tally(right);
}

async function scoreCommits(memory: Memory, truths: readonly Truth[]): Promise<[number, number]> {
  const right: boolean[] = [];
  for (const { workspace, commits } of truths) {
    const step = Math.ceil(commits.length / MOST_COMMITS);
    for (const { hash, sessions } of commits.filter((_, at) => at % step === 0)) {
      const { entries } = await memory.why(hash, { cwd: workspace });
      right.push(sessions.includes(entries[0]?.observation.sessionId ?? ""));
    }
  }
  return tally(right);
}

function tally(outcomes: readonly boolean[]): [number, number] {
  return [outcomes.filter(Boolean).length, outcomes.length];
}
