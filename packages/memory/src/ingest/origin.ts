import { pushLine, type ReadEvent, type TranscriptAdapter } from "@backtrail/adapters";
import type { Redactor } from "@backtrail/redact";
import type { ThreadFacts } from "@backtrail/schema";
import type { ChangedSource } from "../core/parts/source.js";
import { MAX_DOCUMENT_BYTES, sourceFrames } from "../core/parts/source-frames.js";
import { sourceLines } from "../core/parts/source-lines.js";
import type { Job } from "./job.js";
import type { Origin, Tools } from "./tools.js";

/** Where a session ran. It must be known before any of the session is written, since it may be excluded. */
export function findOrigin(
  tools: Tools,
  adapter: TranscriptAdapter,
  job: Job,
  files: readonly string[],
): Origin | null {
  const known = knownOrigin(tools, adapter, job, files);
  const main = job.sources.find(({ stream }) => stream.role === "main");
  // What was said in an excluded folder stays out, wherever the session goes.
  if (!known || !main || tools.isExcluded?.(known)) return known;
  try {
    // An assembled session names the directory that it has now.
    const isRenewed = main.stream.assembled && job.indexed.length > 0;
    const moved = isRenewed
      ? leadingFacts(tools, adapter, main).cwd
      : adapter.movedTo?.(main.path, known.cwd);
    const placed = (cwd: string) =>
      tools.originOf(JSON.parse(tools.redactor.redactJson(JSON.stringify(cwd))), {});
    const origin = moved && moved !== known.cwd ? placed(moved) : known;
    const folders = adapter.foldersOf?.(main.path);
    // The directory of a new session is only a guess while its list of folders is missing.
    if (folders === null && files.length === 0 && tools.isExcluded?.(null)) return null;
    // A folder that has been taken away still counts, since the session holds what was read there.
    const given = [...(known.others ?? []), ...(folders ?? []).map(placed)];
    const others = new Map(given.map((each) => [each.cwd, each]));
    others.delete(origin.cwd);
    return others.size > 0 ? { ...origin, others: [...others.values()] } : origin;
  } catch {
    // Archiving the source meets the same error, and reports it.
    return known;
  }
}

function knownOrigin(
  tools: Tools,
  adapter: TranscriptAdapter,
  job: Job,
  files: readonly string[],
): Origin | null {
  const described = job.indexed.map(({ descriptor }) => descriptor).filter(({ origin }) => origin);
  const indexed = described.find(({ role }) => role === "main") ?? described[0];
  if (indexed) return indexed.origin;
  for (const file of files) {
    for (const frame of tools.archive.read(file)) {
      if (frame.type === "stream" && frame.descriptor.origin) return frame.descriptor.origin;
    }
  }
  for (const source of job.sources) {
    const { cwd, ...hints } = leadingFacts(tools, adapter, source);
    if (cwd) return tools.originOf(cwd, hints);
  }
  return null;
}

/** A source's facts up to the record that names its directory. */
function leadingFacts(tools: Tools, adapter: TranscriptAdapter, source: ChangedSource): ThreadFacts {
  const facts: ThreadFacts = {};
  const isLines = source.stream.format === "lines";
  if (!isLines && source.size > MAX_DOCUMENT_BYTES) return facts;
  const parser = isLines ? adapter.createParser(source.stream) : null;
  const eventsOf = (text: string): ReadEvent[] =>
    parser ? pushLine(adapter, parser, text) : adapter.readDocument(source.stream, text);
  try {
    for (const text of textsOf(source, tools.redactor)) {
      for (const event of eventsOf(text)) if (event.type === "facts") Object.assign(facts, event.facts);
      if (facts.cwd) return facts;
    }
  } catch {
    // Archiving the source meets the same error, and reports it.
  }
  return facts;
}

/** The directory is mostly on the first line, so each line is redacted only when it is asked for. */
function* textsOf(source: ChangedSource, redactor: Redactor): Generator<string> {
  if (source.stream.format === "lines")
    for (const line of sourceLines(source)()) yield redactor.redactJson(line);
  else for (const { texts } of sourceFrames(source, null, redactor, null)) yield* texts;
}
