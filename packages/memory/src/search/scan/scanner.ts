import { parseLine } from "@backtrail/adapters";
import { Archive, type ForgetFilter, textsOf } from "@backtrail/archive";
import { cluesOf, findPattern } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { withoutRecall } from "@backtrail/schema";
import { loadedAdapter } from "../../core/adapters/registry.js";
import { forgetFilterOf } from "../../core/forgetting.js";
import { partsInText } from "../../core/parts/reader.js";
import { sourceFrames } from "../../core/parts/source-frames.js";
import { sourceFilter } from "../../core/parts/source-lines.js";
import { searchableText } from "../../core/parts/text.js";
import type { LineMatch, ScanJob, ScanResult, ScanSetup } from "./job.js";
import { createTimeLimit } from "./time-limit.js";

/** Images and signatures. A short pattern would match in any of them by chance. */
const ENCODED = /^(?:data:[\w/+.-]+;base64,)?[A-Za-z0-9+/=_-]{256}/;
const LONGEST_FIELD = 200;

/** Makes the function that scans one stream, line by line. */
export function createScanner(setup: ScanSetup, inTime = createTimeLimit()): (job: ScanJob) => ScanResult {
  const archive = new Archive(setup.archive);
  const { pattern } = setup;
  const clues = cluesOf(pattern.source);
  // A colour code can stand inside a word, as where grep marks its match.
  const clue = clues && new RegExp([...clues, "\\\\u001b", "\x1b"].join("|"), "i");
  let forgetFilter: ForgetFilter | undefined;
  const namesField = /".*:/.test(pattern.source);

  function matchLine(job: ScanJob, text: string): Omit<LineMatch, "generation" | "line"> | null {
    if (clue && !clue.test(text)) return null;
    const adapter = loadedAdapter(job.provider);
    const inParts = (adapter ? partsInText(adapter, job.stream, text) : []).map((part) =>
      findPattern(searchableText(part) ?? "", pattern),
    );
    const slots = inParts.flatMap((found, slot) => (found ? slot : []));
    if (slots.length > 0) return { slots, context: inParts.find(Boolean)?.context ?? "" };
    const record = job.stream.format === "lines" ? parseLine(text) : "document";
    for (const value of typeof record === "string" ? [text] : stringsOf(record, namesField)) {
      const found = ENCODED.test(value) ? null : findPattern(withoutRecall(value), pattern);
      if (found)
        return {
          slots,
          context: found.context,
          raw: { snippet: found.snippet, matchCount: found.matchCount },
        };
    }
    return null;
  }

  return (job) => {
    const { session, file, stream, sourceBytes } = job;
    const result: ScanResult = { job: { session, file, stream, sourceBytes }, matches: [], damagedFrames: 0 };
    const scanLines = (texts: string[], generation: number, firstLine: number) => {
      const size = texts.reduce((sum, text) => sum + text.length, 0);
      inTime(size, () =>
        texts.forEach((text, index) => {
          const match = matchLine(job, text);
          if (match) result.matches.push({ generation, line: firstLine + index, ...match });
        }),
      );
    };
    try {
      for (const frame of archive.read(file)) {
        if (frame.type === "damaged") result.damagedFrames++;
        if (frame.type !== "data") continue;
        const content = frame.content();
        if (clue && !clue.test(content.toString("latin1"))) continue;
        scanLines(textsOf(content, stream.format), frame.descriptor.generation, frame.descriptor.line);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      if (job.borrowed.length === 0) result.damagedFrames++;
    }
    for (const { source, cursor, generation } of job.borrowed) {
      forgetFilter ??= forgetFilterOf(setup.data);
      const filter = sourceFilter(forgetFilter, job.provider, source);
      for (const { texts, line } of sourceFrames(source, cursor, createRedactor(setup.redaction), filter))
        scanLines(texts, generation, line);
    }
    return result;
  };
}

/**
 * Every key and value of a record, as text. It keeps its own stack, since a record may nest deeply.
 *
 * @param withFields - Also each short field as it stands in the file, such as `"type":"user"`.
 */
function* stringsOf(record: unknown, withFields: boolean): Generator<string> {
  const waiting = [record];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value !== "object" || value === null) yield String(value ?? "");
    else if (Array.isArray(value)) for (const each of value.toReversed()) waiting.push(each);
    else {
      for (const [key, each] of Object.entries(value).reverse()) {
        if (withFields && isShort(each)) waiting.push(`${JSON.stringify(key)}:${JSON.stringify(each)}`);
        waiting.push(key, each);
      }
    }
  }
}

function isShort(value: unknown): boolean {
  if (typeof value !== "string") return typeof value !== "object" || value === null;
  return value.length <= LONGEST_FIELD && withoutRecall(value) === value;
}
