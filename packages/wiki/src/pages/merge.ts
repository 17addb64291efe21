import { createHash } from "node:crypto";
import { type Block, levelOf } from "../markdown/sections.js";

/** A block that code writes. Its key stays the same when its text changes. */
export interface Built {
  key: string;
  text: string;
}

/** What is remembered of a built block, as `<hash of key>:<hash of text>:<heading level>`. */
export type Trace = string;

export function blockHash(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 11);
}

/** Editors and formatters change spacing, which is no edit. */
export function fingerprint(text: string): string {
  return blockHash(text.replace(/\s+/g, " ").trim());
}

interface Known {
  key: string;
  hash: string;
  level: number;
}

/**
 * A three-way merge of a page as it was last built, as it is now, and as it would be built today.
 * A block that is not as it was built is somebody's own, and stays where it is. A built block that somebody
 * removed or edited does not come back.
 */
export function mergePage(
  traces: readonly Trace[],
  current: readonly Block[],
  built: readonly Built[],
): { blocks: Block[]; traces: Trace[] } {
  const traced = traces.map((trace): Known => {
    const [key = "", hash = "", level] = trace.split(":");
    return { key, hash, level: Number(level) };
  });
  const next = built.map(({ key, text }) => ({
    key: blockHash(key),
    hash: fingerprint(text),
    level: levelOf(text),
    text,
  }));
  const base = withNewKeys(traced, next);
  const owners = ownersOf(current, base, next);
  const present = new Map(owners.flatMap((key, at) => (key ? [[key, current[at] as Block] as const] : [])));
  const removed = new Set(base.map(({ key }) => key).filter((key) => !present.has(key)));
  const wanted = new Set(next.map(({ key }) => key));

  // What people wrote, by the key of the built block that it follows or has replaced.
  const following = new Map<string, Block[]>();
  const replacing = new Map<string, Block>();
  let anchor = "";
  let position = -1;
  const positions = new Map(base.map(({ key }, at) => [key, at]));
  for (const [at, block] of current.entries()) {
    const owner = owners[at];
    const level = levelOf(block.text);
    const gone = base[position + 1];
    if (owner) {
      position = positions.get(owner) ?? position;
      if (wanted.has(owner)) anchor = owner;
      if (wanted.has(owner) || !headsOwnText(current, owners, at)) continue;
    } else if (gone && removed.has(gone.key) && gone.level === level) {
      position++;
      if (wanted.has(gone.key) && !replacing.has(gone.key)) {
        anchor = gone.key;
        replacing.set(anchor, block);
        continue;
      }
    } else if (level === 1 && next[0] && !present.has(next[0].key) && !replacing.has(next[0].key)) {
      anchor = next[0].key;
      replacing.set(anchor, block);
      continue;
    }
    following.set(anchor, [...(following.get(anchor) ?? []), block]);
  }

  const blocks = [...(following.get("") ?? [])];
  // A person's section is held back until the built section before it is complete, or new blocks would land in it.
  let waiting: Block[] = [];
  for (const { key, hash, level, text } of next) {
    const isNew = !present.has(key) && !removed.has(key);
    if (!isNew || (level > 0 && level <= levelOf(waiting[0]?.text ?? ""))) blocks.push(...waiting.splice(0));
    const old = present.get(key);
    const block =
      replacing.get(key) ?? (old && fingerprint(old.text) === hash ? old : !removed.has(key) && { text });
    if (block) blocks.push(block);
    const own = following.get(key) ?? [];
    const section = own.findIndex((each) => levelOf(each.text) > 0);
    blocks.push(...(section < 0 ? own : own.slice(0, section)));
    if (section >= 0) waiting = [...waiting, ...own.slice(section)];
  }
  return {
    blocks: [...blocks, ...waiting],
    traces: next.map(({ key, hash, level }) => `${key}:${hash}:${level}`),
  };
}

/** The traces of the paragraphs and list items that a page no longer has as they were built. */
export function removedOf(traces: readonly Trace[], current: readonly Block[]): Trace[] {
  const present = new Set(current.map(({ text }) => fingerprint(text)));
  return traces.filter((trace) => trace.endsWith(":0") && !present.has(trace.split(":")[1] ?? ""));
}

/** A block that is built with the same text under another key, as after an upgrade, is still the same block. */
function withNewKeys(base: readonly Known[], next: readonly Known[]): Known[] {
  const onlyIn = (some: readonly Known[], others: readonly Known[]) => {
    const keys = new Set(others.map(({ key }) => key));
    const byHash = new Map<string, string | null>();
    for (const { key, hash } of some) byHash.set(hash, byHash.has(hash) || keys.has(key) ? null : key);
    return byHash;
  };
  const [gone, added] = [onlyIn(base, next), onlyIn(next, base)];
  return base.map((known) => ({
    ...known,
    key: (gone.get(known.hash) && added.get(known.hash)) || known.key,
  }));
}

/** For each block, the key of the built block that it is. Of several with one text, it is the next in order. */
function ownersOf(
  blocks: readonly Block[],
  base: readonly Known[],
  next: readonly Known[],
): (string | undefined)[] {
  const candidates = new Map<string, { key: string; at: number }[]>();
  const add = ({ hash, key }: Known, at: number) => {
    const same = candidates.get(hash);
    if (same) same.push({ key, at });
    else candidates.set(hash, [{ key, at }]);
  };
  base.forEach(add);
  for (const known of next) add(known, -1);
  const taken = new Set<string>();
  let last = -1;
  return blocks.map(({ text }) => {
    const free = candidates.get(fingerprint(text))?.filter(({ key }) => !taken.has(key));
    const owner = free?.find(({ at }) => at > last) ?? free?.[0];
    if (owner) taken.add(owner.key);
    if (owner && owner.at >= 0) last = owner.at;
    return owner?.key;
  });
}

/** Whether a person wrote text under a heading, which then stays although the build no longer writes it. */
function headsOwnText(
  blocks: readonly Block[],
  owners: readonly (string | undefined)[],
  at: number,
): boolean {
  const level = levelOf(blocks[at]?.text ?? "");
  for (let next = at + 1; level > 0 && next < blocks.length; next++) {
    const inner = levelOf(blocks[next]?.text ?? "");
    if (inner > 0 && inner <= level) break;
    if (!owners[next]) return true;
  }
  return false;
}
