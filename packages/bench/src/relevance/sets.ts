import { readFileSync } from "node:fs";
import * as z from "zod";

const documentSchema = z.object({
  id: z.string(),
  scope: z.string(),
  session: z.string(),
  time: z.iso.datetime(),
  role: z.string(),
  text: z.string(),
});
/** One turn or report of a public set. */
export type LabelledDocument = z.infer<typeof documentSchema>;

const querySchema = z.object({
  id: z.string(),
  scope: z.string(),
  text: z.string(),
  category: z.string(),
  time: z.iso.datetime().optional(),
  relevant: z.array(z.string()),
  relevantSessions: z.array(z.string()).optional(),
});
/** A question, to be asked of the documents in its scope. */
export type LabelledQuery = z.infer<typeof querySchema>;

/** Which queries are run. */
export type Half = "tuning" | "heldout" | "all";

/** Reads a set's corpus.jsonl. */
export function readDocuments(file: string): LabelledDocument[] {
  return readLines(file, documentSchema);
}

/** Reads a set's queries.jsonl. */
export function readQueries(file: string): LabelledQuery[] {
  return readLines(file, querySchema);
}

/**
 * Splits queries into two halves by taking scopes in turn, in the file's order. With only two scopes the halves would
 * differ too much, so it then takes queries in turn.
 */
export function halfOf<Query extends { scope: string }>(queries: readonly Query[], half: Half): Query[] {
  if (half === "all") return [...queries];
  const scopes = [...new Set(queries.map(({ scope }) => scope))];
  const parity = half === "tuning" ? 0 : 1;
  return queries.filter(({ scope }, i) => (scopes.length > 2 ? scopes.indexOf(scope) : i) % 2 === parity);
}

/** Reads JSON lines of one shape. An error names the line. */
export function readLines<Row>(file: string, schema: z.ZodType<Row>): Row[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line, i) => {
      try {
        return line.trim() ? [schema.parse(JSON.parse(line))] : [];
      } catch (cause) {
        const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
        throw new Error(`${file}, line ${i + 1}: ${reason}`, { cause });
      }
    });
}
