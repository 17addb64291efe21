import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readLines } from "./sets.js";

const labelSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("question"),
    text: z.string(),
    also: z.array(z.string()).optional(),
    relevant: z.array(z.object({ session: z.string() })),
  }),
  z.object({ type: z.literal("unanswerable"), text: z.string() }),
  z.object({ type: z.enum(["decision", "rule"]), session: z.string(), key: z.array(z.string()) }),
  z.object({ type: z.literal("fix"), error: z.string(), files: z.array(z.string()) }),
]);
/** Something that is known of a real history. The package's README describes each type. */
export type Label = z.infer<typeof labelSchema>;

const truthSchema = z.object({
  workspace: z.string(),
  commits: z.array(z.object({ hash: z.string(), sessions: z.array(z.string()) })),
});
/** Which sessions were behind each commit of one repository. */
export type Truth = z.infer<typeof truthSchema>;

/** Reads a file of labels, one on each line. */
export function readLabels(file: string): Label[] {
  return readLines(file, labelSchema);
}

/** Reads every `NAME.truth.json` at the top of a home. */
export function readTruths(home: string): Truth[] {
  return readdirSync(home)
    .filter((name) => name.endsWith(".truth.json"))
    .map((name) => truthSchema.parse(JSON.parse(readFileSync(join(home, name), "utf8"))));
}
