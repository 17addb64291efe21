import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { count, someOf } from "../command/flags.js";
import { withFolder } from "../command/folders.js";
import { progress, runCommand } from "../command/run.js";
import { explaining } from "./measures/activity.js";
import { searchAfterAppend } from "./measures/appending.js";
import { askGraph, buildGraphs } from "./measures/causal-graph.js";
import { needlesFound, overlapWithExhaustive } from "./measures/coverage.js";
import { explorer } from "./measures/exploring.js";
import { wholeSession } from "./measures/exporting.js";
import { hintLatency, hookLatency } from "./measures/hooking.js";
import { hybridSearch } from "./measures/hybrid.js";
import { diskUse, firstIndex, hugeTranscript, newestSearchable } from "./measures/indexing.js";
import { listSessions, openTurn, readTimeline } from "./measures/reading.js";
import { scale } from "./measures/scale.js";
import { coldSearch, warmSearch } from "./measures/searching.js";
import { serving } from "./measures/serving.js";
import { upkeep } from "./measures/upkeep.js";
import { wiki } from "./measures/wiki.js";
import { describeMachine, type Section, sectionText, summaryText } from "./report.js";
import { megabytes, type SpeedRow } from "./rows.js";
import { ensureIndexed, generatedSubject, HEAVY_MB, realSubject } from "./subject.js";

/** These run on each history, in this order. */
const OF_A_HISTORY = {
  index: firstIndex,
  newest: newestSearchable,
  disk: diskUse,
  search: coldSearch,
  warm: warmSearch,
  sessions: listSessions,
  context: openTurn,
  needles: needlesFound,
  overlap: overlapWithExhaustive,
  timeline: readTimeline,
  export: wholeSession,
  mcp: serving,
  explorer,
  activity: explaining,
  graph: askGraph,
  hints: hintLatency,
  append: searchAfterAppend,
  wiki,
  upkeep,
};
const HISTORY_MEASURES = Object.keys(OF_A_HISTORY) as (keyof typeof OF_A_HISTORY)[];
const MEASURES = [...HISTORY_MEASURES, "transcript", "hybrid", "hook", "observations", "scale"] as const;

const USAGE = `Usage: npm run bench -- [options]

  --mb N             The size of a generated history; repeat it for several (default: 300 and ${HEAVY_MB})
  --history DIR      Measure a copy of the real transcripts in this home instead; repeat it to join several
  --only NAME,...    ${MEASURES.join(", ")}
  --runs N           Timed runs of each command (default: 5)
  --transcript-mb N  The size of the single transcript of "transcript" (default: 500)
  --turns N          The turns that "hybrid" embeds (default: 100000)
  --observations N   The observations that "observations" links (default: 100000)
  --sessions N       The sessions and the turns of "scale", with 25 times as many events (default: 20000)
  --keep DIR         Keep histories and indexes here, and reuse them. "index" always builds anew
  --json             Print JSON`;

/** A measure that fails is reported in its place, so that it does not cost a long run its other figures. */
async function attempt(name: string, measure: () => Promise<SpeedRow[]>): Promise<SpeedRow[]> {
  progress(`Measuring ${name}...`);
  try {
    return await measure();
  } catch (error) {
    progress((error as Error).message);
    process.exitCode = 1;
    return [{ id: name, measure: name, figure: "failed", value: null, unit: "", target: null, met: false }];
  }
}

await runCommand(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      mb: { type: "string", multiple: true },
      history: { type: "string", multiple: true },
      only: { type: "string" },
      runs: { type: "string", default: "5" },
      "transcript-mb": { type: "string", default: "500" },
      turns: { type: "string", default: "100000" },
      observations: { type: "string", default: "100000" },
      sessions: { type: "string", default: "20000" },
      keep: { type: "string" },
      json: { type: "boolean" },
    },
  });
  const homes = values.history?.map((home) => resolve(home));
  const sizes = (values.mb ?? (homes ? [] : ["300", `${HEAVY_MB}`])).map((mb) => count("--mb", mb));
  const only = someOf("--only", values.only, MEASURES);
  const runs = count("--runs", values.runs);
  const transcriptMb = count("--transcript-mb", values["transcript-mb"]);
  const turns = count("--turns", values.turns);
  const observations = count("--observations", values.observations);
  const sessions = count("--sessions", values.sessions);
  const machine = describeMachine();
  const sections: Section[] = [];
  const add = (section: Section) => {
    sections.push(section);
    if (!values.json) console.log(`${sectionText(section)}\n`);
  };

  await withFolder(values.keep, async (folder) => {
    const names = HISTORY_MEASURES.filter((name) => only.includes(name));
    const subjects = [
      ...(homes ? [() => realSubject(folder, homes, runs)] : []),
      ...sizes.map((mb) => () => generatedSubject(folder, mb, runs)),
    ];
    for (const prepare of names.length > 0 ? subjects : []) {
      const subject = await prepare();
      if (!names.includes("index") && names.some((name) => name !== "newest")) await ensureIndexed(subject);
      const rows: SpeedRow[] = [];
      for (const name of names) rows.push(...(await attempt(name, () => OF_A_HISTORY[name](subject))));
      const { history, queries, kind } = subject;
      const origin = kind === "real" ? "of real history" : "generated";
      add({ title: `${megabytes(history.bytes)} ${origin}, ${history.sessions} sessions`, rows, queries });
    }
    const rows = [
      ...(only.includes("transcript")
        ? await attempt("transcript", () => hugeTranscript(folder, transcriptMb))
        : []),
      ...(only.includes("hybrid") ? await attempt("hybrid", () => hybridSearch(folder, turns, runs)) : []),
      ...(only.includes("hook") ? await attempt("hook", () => hookLatency({ runs })) : []),
      ...(only.includes("observations")
        ? await attempt("observations", () => buildGraphs(folder, observations))
        : []),
      ...(only.includes("scale") ? await attempt("scale", () => scale(folder, sessions)) : []),
    ];
    if (rows.length > 0) add({ title: "Other histories", rows, queries: [] });
  });

  if (values.json) console.log(JSON.stringify({ machine, runs, sections }, null, 2));
  else console.log(`${summaryText(sections)}\nMachine: ${machine}.`);
});
