import { LABEL_FILE } from "./machine-labels.js";

export const TOMBSTONE_LOG = "tombstones.jsonl";
/** Traces have a log of their own: they are large, and hooks need only the tombstones. */
export const TRACE_LOG = "traces.jsonl";

const ARCHIVE_NAME = /^archive(?:\/[a-z\d_%~-]+){3}\/[a-z\d_%~-][a-z\d_%~.-]*(?:\+\d{1,12})?\.bta$/;
const MACHINE_LOG = /^events\/[\w-]{1,64}\/[\w-][\w.-]*\.jsonl$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: no name may hold one.
const UNSAFE_SEGMENT = /^\.{0,2}$|[\\\x00-\x1f]/;
const UNSAFE_ON_WINDOWS = /[:*?"<>|]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const LONGEST_SEGMENT = 230;

/** In the order in which files are taken in: nothing may arrive before the tombstones that keep it out. */
const KINDS = ["tombstones", "label", "archive", "log"] as const;

/** Whether a name from elsewhere stays below the folder that it is joined to. */
export function isSafeName(name: string): boolean {
  const isUnsafe = (segment: string) =>
    UNSAFE_SEGMENT.test(segment) ||
    Buffer.byteLength(segment) > LONGEST_SEGMENT ||
    (process.platform === "win32" && UNSAFE_ON_WINDOWS.test(segment));
  return !name.split("/").some(isUnsafe);
}

/** Whether a path below `events/`, in segments, is a log of tombstones or of their traces. */
export function isTombstoneLog(segments: readonly string[]): boolean {
  return segments.length === 2 && (segments[1] === TOMBSTONE_LOG || segments[1] === TRACE_LOG);
}

/** What a path in the data folder holds. Null for a name that Backtrail never gives to history. */
export function kindOf(name: string): (typeof KINDS)[number] | null {
  // Such a name can be unsafe only by its length or on Windows, and a sync asks about every one.
  if (ARCHIVE_NAME.test(name))
    return (name.length <= LONGEST_SEGMENT && process.platform !== "win32") || isSafeName(name)
      ? "archive"
      : null;
  if (!isSafeName(name)) return null;
  const [top, ...below] = name.split("/");
  if (top !== "events") return null;
  if (below.length === 2 && below[1] === LABEL_FILE) return "label";
  return isTombstoneLog(below) ? "tombstones" : name.endsWith(".jsonl") ? "log" : null;
}

/** The folder of an archive file's session, as `<provider>/<session>`. */
export function sessionFolderOf(name: string): string {
  return name.split("/").slice(2, 4).join("/");
}

/** The id of the machine in whose folder a file lies. */
export function machineIn(name: string): string {
  return name.split("/")[1] ?? "";
}

/** Whether a log lies directly in a folder that can be a machine's. */
export function isMachineLog(name: string): boolean {
  return MACHINE_LOG.test(name);
}

/** By kind, and a session's main transcript before its other files, since it shows whose fork the session is. */
export function inOrder(names: Iterable<string>): string[] {
  const rank = (name: string) =>
    KINDS.indexOf(kindOf(name) ?? "log") * 2 + Number(!/\/(?:main\.bta|traces\.jsonl)$/.test(name));
  return [...new Set(names)]
    .sort()
    .map((name) => ({ name, rank: rank(name) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name }) => name);
}
