import { generateHistory, type HistoryOptions } from "../../history/generate.js";
import { writeEvents } from "./events.js";
import { parseEverything } from "./floor.js";
import { buildCausalGraph, writeClaudeMem } from "./graph.js";
import { compareWithExhaustive, findNeedles, timeWarmSearches } from "./library.js";
import { generatedVocabulary, queryMix, sampleProse } from "./mix.js";
import { copyHistory, vocabularyOf } from "./real.js";
import { writeTalk } from "./talk.js";

const tasks = {
  buildCausalGraph,
  writeClaudeMem,
  writeHistory: (home: string, options: HistoryOptions) => generateHistory(home, options).bytes,
  writeTalk,
  copyHistory,
  generatedMix: (needle: string) => queryMix(generatedVocabulary(), needle),
  realMix: (home: string) => queryMix(vocabularyOf(home)),
  writeEvents,
  queryMix,
  sampleProse,
  parseEverything,
  timeWarmSearches,
  compareWithExhaustive,
  findNeedles,
};

/** What `runTask` can ask of this process. Arguments and results travel as JSON. */
export type Tasks = typeof tasks;

const [name, args = "[]"] = process.argv.slice(2);
const task = tasks[name as keyof Tasks] as (...args: unknown[]) => unknown;
console.log(JSON.stringify((await task(...JSON.parse(args))) ?? null));
