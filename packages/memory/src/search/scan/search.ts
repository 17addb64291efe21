import { findPattern, patternOf } from "@backtrail/ranking";
import { BacktrailError, eventText } from "@backtrail/schema";
import type { PartTraits, Selection } from "@backtrail/store";
import type { View, Workspace } from "../../core/workspace.js";
import { runInWorkers } from "../../ingest/workers/pool.js";
import { Candidate, type Ranked } from "../candidate.js";
import { hitOf, type OwnedHit } from "../hits.js";
import { pageOf, Quota } from "../page.js";
import { filterFor, type Request } from "../request.js";
import type { Retrieval, Retriever } from "../retriever.js";
import type { ScanJob, ScanResult, ScanTask } from "./job.js";
import { placeRecords, type RecordMatch, recordHit, tallyWithRecords } from "./records.js";
import { scanIfSmall } from "./small.js";
import { createTimeLimit } from "./time-limit.js";

/** Reads every archived line of the selected sessions, for what no index can answer. Newest matches come first. */
export const byScan: Retriever = async (workspace, request) => {
  const { settings } = workspace;
  const { onProgress, signal } = request.options;
  const pattern = checkedPattern(request);
  const setup = {
    archive: settings.paths.archive,
    data: settings.paths.data,
    redaction: settings.config.redaction,
    pattern,
  };
  const jobs = workspace.read((view) => jobsFor(workspace, view, request));
  const total = jobs.reduce((sum, job) => sum + job.sourceBytes, 0);
  const results: ScanResult[] = [];
  let done = 0;
  const receive = (result: ScanResult) => {
    if (result.matches.length + result.damagedFrames > 0) results.push(result);
    done += result.job.sourceBytes;
    onProgress?.({ phase: "scanning", done, total });
  };
  const left = scanIfSmall(setup, jobs, receive);
  await runInWorkers<ScanTask>(
    { task: "scan", setup, jobs: left, adapters: settings.adapterModules },
    receive,
    signal,
  );
  results.sort((a, b) => (a.job.file < b.job.file ? -1 : 1));
  return (view, selection) => answer(view, selection, request, results, pattern);
};

function checkedPattern({ query, options }: Request): RegExp {
  if (query === "") throw new BacktrailError("invalid_argument", "A scan needs a query that is not empty.");
  try {
    return patternOf(query, options);
  } catch (cause) {
    throw new BacktrailError(
      "invalid_argument",
      (named) => `${(cause as Error).message}. Mend it, or use ${named("exact")} to find the text as it is.`,
      { cause },
    );
  }
}

function jobsFor(workspace: Workspace, view: View, request: Request): ScanJob[] {
  const selection = view.snapshot.select(filterFor(view, request));
  return view.snapshot.sessions
    .allStreams()
    .filter(({ session, descriptor }) => selection.reaches(session) && descriptor.format !== "binary")
    .map(({ session, file, descriptor: { provider, sessionId, role, format }, cursor }) => ({
      session,
      provider,
      file,
      stream: { sessionId, role, format },
      sourceBytes: cursor?.offset ?? 0,
      borrowed: (workspace.borrowed.get(file) ?? []).filter(
        (lines, i, all) => lines.generation !== all[i - 1]?.generation,
      ),
    }))
    .sort((a, b) => b.sourceBytes - a.sourceBytes);
}

function answer(
  view: View,
  selection: Selection,
  request: Request,
  results: ScanResult[],
  pattern: RegExp,
): Retrieval {
  const { parts, records, contexts, hidden } = sortOut(view, selection, results);
  for (const traits of matchingEvents(view, selection, pattern)) parts.push(traits);
  const ranked = parts
    .sort((a, b) => b.time - a.time || b.part - a.part)
    .map((traits): Ranked => ({ ...traits, score: 1, explain: { match: 1 }, source: "scan" }));

  const anyKind = request.filter.kinds
    ? view.snapshot.select({ ...filterFor(view, request), kinds: undefined })
    : selection;
  const placed = placeRecords(view, anyKind, request, records);

  const quota = new Quota(request);
  function* inOrder(): Generator<() => OwnedHit> {
    for (const each of ranked) {
      const candidate = new Candidate(view, each);
      if (!quota.take(candidate.group)) continue;
      yield () => {
        const found = findPattern(candidate.wholeText, pattern) ?? { snippet: "", matchCount: 1 };
        return hitOf(view, candidate, found, request.options.explain ?? false);
      };
    }
    // Boilerplate stands in many sessions. As in a search by words, its repeats come last, for one who pages.
    const isNew = ({ match }: RecordMatch) => !contexts.has(match.context) && contexts.add(match.context);
    const distinct = new Set(placed.filter(isNew));
    const pages = request.options.offset !== undefined || ranked.length + distinct.size === 0;
    for (const record of [...distinct, ...placed.filter((each) => pages && !distinct.has(each))])
      if (quota.take(record.session.id)) yield () => recordHit(view, record);
  }
  const hits = pageOf(inOrder(), request).map((read) => read());
  const tally = tallyWithRecords(anyKind, [...new Set(ranked.map(({ part }) => part))], placed);

  for (const { job, damagedFrames } of results) if (damagedFrames > 0) view.parts.damaged.add(job.file);
  return {
    hits,
    confidence: hits.length > 0 ? "strong" : "none",
    excluded: [],
    missingWords: [],
    tally,
    sources: { scan: ranked.length + placed.length },
    coverage: {
      hiddenByFilters: hidden,
      estimated: false,
      vectors: false,
      notices: request.options.also?.length
        ? ["A scan takes one pattern, so the rewordings were not searched."]
        : [],
    },
  };
}

function matchingEvents({ snapshot }: View, selection: Selection, pattern: RegExp): PartTraits[] {
  const events = Array.from(snapshot.turns.events(), ({ part, event }) => ({ part, text: eventText(event) }));
  const size = events.reduce((sum, { text }) => sum + text.length, 0);
  const matching = createTimeLimit()(size, () => events.filter(({ text }) => findPattern(text, pattern)));
  return matching.flatMap(({ part }) => selection.describe(part) ?? []);
}

/** Transcripts repeat their text in logs and envelopes. Within a session, such a repeat is no hit. */
function sortOut(
  view: View,
  selection: Selection,
  results: ScanResult[],
): { parts: PartTraits[]; records: RecordMatch[]; contexts: Set<string>; hidden: number } {
  const everything = view.snapshot.select({});
  const parts: PartTraits[] = [];
  const records: RecordMatch[] = [];
  const contexts = new Set<string>();
  const inSessions = new Set<string>();
  const keyOf = ({ job, match }: RecordMatch) => `${job.session} ${match.context}`;
  let hidden = 0;
  for (const { job, matches } of results) {
    const ids = view.snapshot.turns.partIds(job.file);
    for (const match of matches) {
      const found = match.slots.flatMap((slot) => ids.get(`${match.generation} ${match.line} ${slot}`) ?? []);
      if (found.length === 0) records.push({ job, match });
      else {
        contexts.add(match.context);
        inSessions.add(keyOf({ job, match }));
      }
      for (const part of found) {
        const traits = selection.describe(part);
        if (traits) parts.push(traits);
        else if (everything.describe(part)) hidden++;
      }
    }
  }
  const isNew = (record: RecordMatch) =>
    record.match.raw !== undefined && !inSessions.has(keyOf(record)) && inSessions.add(keyOf(record));
  return { parts, records: records.filter(isNew), contexts, hidden };
}
