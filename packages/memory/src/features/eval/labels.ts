import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { headline } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import * as z from "zod";

/** A query, and what a search for it should find. */
export interface LabelledQuery {
  id: string;
  text: string;
  now?: string | number;
  project?: string;
  /** Refs, of a session, a turn or one place in it, or of an event. */
  places: { ref: string; grade: number }[];
  sessions: { ref: string; grade: number }[];
  /** Texts that were judged, for labels that have no ref. Defined only for a truth file. */
  judged?: { summary: string; grade: number }[];
}

const grade = z.number().min(0);
const label = z.preprocess(
  (value) => (typeof value === "string" ? { ref: value } : value),
  z.object({ ref: z.string(), grade: grade.default(1) }),
);
const id = z.union([z.string(), z.number().transform(String)]).optional();

const ownFormat = z
  .object({
    id,
    text: z.string().optional(),
    query: z.string().optional(),
    time: z.union([z.string(), z.number()]).nullish(),
    project: z.string().nullish(),
    relevant: z.array(label).optional(),
    relevantSessions: z.array(label).optional(),
  })
  .refine((each) => (each.relevant ?? each.relevantSessions) !== undefined, {
    path: ["relevant"],
    error: "The labels are missing; give [] if nothing answers the query",
  })
  .refine((each) => (each.text ?? each.query) !== undefined, {
    path: ["text"],
    error: "The query's text is missing",
  })
  .transform((each) => ({
    id: each.id,
    text: each.text ?? each.query ?? "",
    now: each.time ?? undefined,
    project: each.project ?? undefined,
    places: each.relevant ?? [],
    sessions: each.relevantSessions ?? [],
  }));

/** Session Cartographer's truth files grade a session by its role. Any other relevant session gets 1. */
const ROLE_GRADES: Readonly<Record<string, number>> = { primary: 3, secondary: 2 };
const truthFormat = z
  .object({
    query_id: id,
    query: z.string(),
    sessions: z
      .record(z.string(), z.object({ relevant: z.boolean(), role: z.string().nullish() }))
      .default({}),
    events: z
      .array(z.object({ summary: z.string(), grade: grade.nullish(), relevant: z.boolean().nullish() }))
      .default([]),
  })
  .transform((each) => ({
    id: each.query_id,
    text: each.query,
    places: [],
    sessions: Object.entries(each.sessions).flatMap(([ref, { relevant, role }]) =>
      relevant ? { ref, grade: ROLE_GRADES[role ?? ""] ?? 1 } : [],
    ),
    judged: each.events.map(({ summary, grade, relevant }) => ({
      summary,
      grade: grade ?? Number(relevant ?? false),
    })),
  }));

/** Reads JSON lines, a JSON array or one JSON object; or every such file of a folder. */
export function readLabelledQueries(path: string): LabelledQuery[] {
  const queries = reading(path, () => filesAt(path)).flatMap((file) =>
    valuesIn(file).map(([where, value]) => checked(where, value)),
  );
  if (queries.length === 0) throw new BacktrailError("invalid_labels", `${path} holds no labelled queries.`);
  return queries.map((query, index) => ({ ...query, id: query.id ?? String(index + 1) }));
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => (/\.jsonl?$/i.test(name) ? join(path, name) : []));
}

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw new BacktrailError(
      "read_failed",
      `Cannot read ${path} (${(cause as Error).message}). Check the path.`,
      { cause },
    );
  }
}

function valuesIn(file: string): [where: string, value: unknown][] {
  const bytes = reading(file, () => readFileSync(file));
  const text = decodeText(bytes);
  if (text.includes("\ufffd") && !isUtf8(bytes))
    throw new BacktrailError("invalid_labels", `${file} is not UTF-8 text. Save it as UTF-8.`);
  try {
    const whole: unknown = JSON.parse(text);
    return Array.isArray(whole)
      ? whole.map((value, index) => [`${file}, query ${index + 1}`, value])
      : [[file, whole]];
  } catch (cause) {
    // Otherwise it is one value on each line.
    if (/^\s*(?:\[|\{\s*[\r\n])/.test(text))
      throw new BacktrailError(
        "invalid_labels",
        `${file} is not JSON: ${headline((cause as Error).message, 200)}.`,
        {
          cause,
        },
      );
  }
  return text.split(/\r\n?|\n/).flatMap((line, index): [string, unknown][] => {
    const where = `${file}, line ${index + 1}`;
    try {
      return line.trim() ? [[where, JSON.parse(line)]] : [];
    } catch (cause) {
      throw new BacktrailError("invalid_labels", `${where} is not JSON: ${(cause as Error).message}.`, {
        cause,
      });
    }
  });
}

function checked(where: string, value: unknown): Omit<LabelledQuery, "id"> & { id?: string } {
  const isTruthFile =
    typeof value === "object" && value !== null && ("sessions" in value || "events" in value);
  const parsed = (isTruthFile ? truthFormat : ownFormat).safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const example = '{"text": "...", "relevant": ["backtrail://<session>/turn/3"]}';
  throw new BacktrailError(
    "invalid_labels",
    `${where}: ${issue?.path.join(".") || "query"}: ${issue?.message}. A query looks like ${example}.`,
  );
}
