import { constants } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { BacktrailError, parseLine } from "@backtrail/schema";
import { decodeText } from "@backtrail/schema/files";
import * as z from "zod";
import { textsOf } from "../folder/lines.js";
import { BUNDLE_FORMAT, BUNDLE_VERSION, checksumOf } from "./bundle.js";
import type { Stream } from "./stream.js";

const LARGEST_UNCHECKED = 256 * 2 ** 20;

const name = z
  .string()
  .min(1)
  .max(1024)
  .regex(/^\P{C}+$/u, "has a control character");
const role = name.regex(/^(?:main$|(?:main|agent|side)\/.)/, "is no role of a stream");
const whole = z
  .int()
  .min(0)
  .max(2 ** 31);
const folder = z.object({ cwd: z.string(), root: z.string(), project: z.string(), projectId: z.string() });
const place = { file: whole, generation: whole, modifiedAt: z.number().min(0).max(8.64e15) };

const bundleSchema = z.object({
  session: z.object({ sessionId: name, provider: name }),
  files: z.array(
    z
      .object({
        sessionId: name,
        role,
        format: z.enum(["lines", "json", "text", "binary"]),
        sourcePath: z.string(),
        origin: folder.extend({ others: z.array(folder).optional() }).nullable(),
      })
      .refine(
        (file) => file.role.startsWith("side/") !== (file.format === "lines"),
        "its format does not fit its role",
      ),
  ),
  chunks: z.array(
    z.union([z.object({ ...place, text: z.string() }), z.object({ ...place, base64: z.string() })]),
  ),
  sha256: z.string({ error: "is missing, so the file was cut short" }),
});

/** Reads and checks a JSON or JSONL export. */
export function readBundle(path: string): { sessionId: string; provider: string; streams: Stream[] } {
  const refuse = (problem: string) =>
    new BacktrailError(
      "invalid_export",
      `${path} ${problem}. Nothing was imported; export the session again as json or jsonl.`,
    );
  const bytes = bytesOf(path);
  const value = bytes && parsed(bytes, refuse);
  if (value?.format !== BUNDLE_FORMAT) throw refuse("is not a session that Backtrail exported");
  if (typeof value.version === "number" && value.version > BUNDLE_VERSION) {
    const message = `${path} has export format ${value.version}, and this Backtrail reads up to ${BUNDLE_VERSION}. Upgrade Backtrail.`;
    throw new BacktrailError("newer_format", message);
  }
  if (value.version !== BUNDLE_VERSION) throw refuse("has no valid version");
  const { data, error } = bundleSchema.safeParse(value);
  if (!data) throw refuse(`is damaged at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
  const { session, files, chunks } = data;
  if (checksumOf(files, chunks) !== data.sha256) {
    const cause = bytes?.includes("\ufffd") ? ", perhaps since it is not UTF-8 text" : "";
    throw refuse(`is damaged: its checksum does not hold${cause}`);
  }

  const streams = files.map(
    (file): Stream => ({
      descriptor: { type: "stream", provider: session.provider, ...file },
      isImported: true,
      chunks: [],
      isDamaged: false,
    }),
  );
  for (const { file, generation, modifiedAt, ...held } of chunks) {
    const stream = streams[file];
    const least = (stream?.chunks.at(-1)?.generation ?? -1) + Number(stream?.descriptor.format !== "lines");
    if (!stream || generation < least) throw refuse("is damaged: its chunks are out of order");
    const content = "text" in held ? Buffer.from(held.text) : Buffer.from(held.base64, "base64");
    stream.chunks.push({ generation, modifiedAt, content });
  }
  if (
    !streams.some(({ descriptor, chunks }) => descriptor.sessionId === session.sessionId && chunks.length > 0)
  )
    throw refuse("holds no transcript of its session");
  return { ...session, streams };
}

/** Null for a very large file that does not start as an export does, which is not worth holding in memory. */
function bytesOf(path: string): Buffer | null {
  try {
    if (statSync(path).size > LARGEST_UNCHECKED && !startOf(path).includes(BUNDLE_FORMAT)) return null;
    const bytes = readFileSync(path);
    // Only JSONL, as Backtrail wrote it, can be longer than a string.
    return bytes.length > constants.MAX_STRING_LENGTH ? bytes : Buffer.from(decodeText(bytes));
  } catch (cause) {
    throw new BacktrailError("unreadable_file", `${path} cannot be read (${(cause as Error).message}).`, {
      cause,
    });
  }
}

function startOf(path: string): string {
  const start = Buffer.alloc(4096);
  const fd = openSync(path, "r");
  try {
    return decodeText(start.subarray(0, readSync(fd, start)));
  } finally {
    closeSync(fd);
  }
}

/** Either form, as the JSON one's object. */
function parsed(bytes: Buffer, refuse: (problem: string) => Error): Readonly<Record<string, unknown>> {
  const head = parseLine(bytes.toString("utf8", 0, Math.max(bytes.indexOf(10), 0)));
  if (typeof head === "string" || head.type !== "header") {
    if (bytes.length > constants.MAX_STRING_LENGTH)
      throw refuse("is too large for json; jsonl has room for it");
    const whole = parseLine(bytes.toString());
    if (typeof whole === "string") throw refuse("is not a whole JSON or JSONL export");
    return whole;
  }
  if (head.version !== BUNDLE_VERSION) return head;
  const records = textsOf(bytes, "lines").flatMap((line, number) => {
    const record = parseLine(line);
    if (record === "invalid-json") throw refuse(`is damaged at line ${number + 1}`);
    return record === "blank" ? [] : [record];
  });
  const ofType = (type: string) => records.filter((record) => record.type === type);
  return { ...head, files: ofType("file"), chunks: ofType("chunk"), sha256: ofType("end")[0]?.sha256 };
}
