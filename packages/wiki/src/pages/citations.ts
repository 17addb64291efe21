import { bareText, linksIn } from "../markdown/parse.js";
import { link } from "../markdown/write.js";
import type { Place, SourceKey } from "../source.js";
import { oneLine } from "../text.js";

const KEY = /\[(\d{4}-\d\d-\d\d) (?:([a-z][a-z0-9_-]*):)?([^\]\n]+)\]/g;

/** Links of these schemes are citations. Any other link is only a link. */
export function isRef(target: string): boolean {
  return /^(?:backtrail:\/\/(?!wiki\/)|claude-history:\/\/|file:\/\/)/.test(target);
}

/** The refs that a piece of a page cites, each once. */
export function refsIn(text: string): string[] {
  return [...new Set(linksIn(text).filter(isRef))];
}

/** The keys of a `> Source:` or `**Session:**` line. Elsewhere, such brackets can be anything. */
export function keysIn(text: string): SourceKey[] {
  if (!/^> Source:|\*\*Session:\*\*/.test(text) && !text.includes("\n**Session:**")) return [];
  return [...text.matchAll(KEY)].map(([, date = "", kind = "", id = ""]) => ({ date, kind, id }));
}

/** The id as a key holds it: with nothing that would end the key, or be markup. */
function keyId(id: string): string {
  return oneLine(id).replace(/[[\]<>`*\\]/g, "_");
}

export function formatKey({ date, kind, id }: SourceKey): string {
  return `[${date} ${kind && `${kind}:`}${keyId(id)}]`;
}

/** A source keeps its place on a page when its day changes. Only folders of session docs share an id across days. */
export function isSameSource(a: SourceKey, b: SourceKey): boolean {
  return keyId(a.id) === keyId(b.id) && (a.date === b.date || a.kind !== "session-docs");
}

/** What follows a claim, as ` ([2026-03-04, turn 2](ref))`. */
export function cite(...places: readonly Place[]): string {
  const distinct = new Map(places.map((place) => [place.ref, place]));
  return ` (${[...distinct.values()].map(({ date, label, ref }) => link(`${date}, ${label}`, ref)).join("; ")})`;
}

export function sourceLine(key: SourceKey): string {
  return `> Source: ${formatKey(key)}`;
}

export function isConflict(text: string): boolean {
  return /^> ⚠\ufe0f? ?\**Conflict:/.test(text);
}

/** Whether a block holds words of its own, beside links and keys. */
export function saysSomething(text: string): boolean {
  return !text.startsWith("> Source:") && /\p{L}/u.test(bareText(text).replace(/^\*\*[^*]+:\*\*/, ""));
}
