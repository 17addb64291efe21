import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { tryLock } from "@backtrail/store";
import { openWiki, type Wiki } from "@backtrail/wiki";
import { printable } from "../parts/text.js";
import type { Settings } from "../settings.js";
import type { Workspace } from "../workspace.js";
import { hasWiki, wikiPaths } from "./location.js";

const LOCK_WAIT_MS = 60_000;
/** The wikis of memories that write nothing, and have none on disk. */
const inMemory = new WeakMap<Workspace, Wiki>();

/** Masks secrets and forgotten text. It loads its rules at the first call, which a reader never makes. */
export function maskFor(settings: Settings): (text: string) => string {
  let mask: ((text: string) => string) | undefined;
  return (text) => {
    if (!mask) {
      const [redactor, tombstones] = [
        createRedactor(settings.config.redaction),
        Tombstones.read(settings.env),
      ];
      mask = (each) => redactor.redact(tombstones.mask(printable(each)));
    }
    return mask(text);
  };
}

export function storedWiki(settings: Settings, redact = maskFor(settings)): Wiki {
  return openWiki({ ...wikiPaths(settings), redact });
}

function livesInMemory(workspace: Workspace): boolean {
  return workspace.isInMemory && !hasWiki(workspace.settings);
}

/** Null for a wiki in memory. */
export function rootOf(workspace: Workspace): string | null {
  return livesInMemory(workspace) ? null : wikiPaths(workspace.settings).root;
}

/** The wiki, whole: a write that was killed is finished first. One in memory is built at its first use. */
export async function wikiToRead(workspace: Workspace): Promise<Wiki> {
  if (livesInMemory(workspace)) {
    if (!inMemory.has(workspace)) await (await import("./build.js")).build(workspace, {});
    return writeWiki(workspace, (wiki) => wiki);
  }
  const wiki = storedWiki(workspace.settings);
  if (wiki.isInterrupted && !workspace.isInMemory) await writeWiki(workspace, () => {});
  return wiki;
}

/** Runs `work` as the wiki's only writer. */
export async function writeWiki<Result>(workspace: Workspace, work: (wiki: Wiki) => Result): Promise<Result> {
  const { settings } = workspace;
  if (livesInMemory(workspace)) {
    const wiki = inMemory.get(workspace) ?? openWiki({ redact: maskFor(settings) });
    inMemory.set(workspace, wiki);
    return work(wiki);
  }
  const { root, state } = wikiPaths(settings);
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await setTimeout(50)) {
    const release = workspace.isInMemory ? "readOnly" : tryLock(join(state, "writer.lock"));
    if (release === "readOnly")
      throw new BacktrailError(
        "read_only",
        `${root} cannot be written here. Check the folder's permissions.`,
      );
    if (release === "busy") continue;
    try {
      const wiki = storedWiki(settings);
      wiki.recover();
      return work(wiki);
    } finally {
      release();
    }
  }
  throw new BacktrailError(
    "wiki_busy",
    "Another process is writing the wiki. Try again when it has finished.",
  );
}
