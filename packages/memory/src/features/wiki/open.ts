import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { printable } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { tryLock } from "@backtrail/store";
import { openWiki, type Wiki } from "@backtrail/wiki/read";
import type { Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { hasWiki, wikiPaths } from "./location.js";

const LOCK_WAIT_MS = 60_000;
/** The wikis of memories that write nothing, and have none on disk. */
const inMemory = new WeakMap<Settings, Wiki>();

/** Masks secrets and forgotten text. It loads its rules at the first call, so that reading the wiki needs none. */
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

export function storedWiki(
  settings: Settings,
  place = wikiPaths(settings),
  redact = maskFor(settings),
): Wiki {
  return openWiki({ ...place, redact });
}

export function livesInMemory(workspace: Workspace): boolean {
  return workspace.isInMemory && !hasWiki(workspace.settings);
}

/** Null for a wiki in memory. */
export function rootOf(workspace: Workspace): string | null {
  return livesInMemory(workspace) ? null : wikiPaths(workspace.settings).root;
}

/** Finishes a write that was killed, so that editors and git see whole pages. If the wiki is busy or read-only, it does nothing. */
export function finishWikiWrite({ settings, isInMemory }: Workspace): void {
  const wiki = storedWiki(settings);
  const release = wiki.isInterrupted && !isInMemory ? lockWiki(settings) : null;
  if (typeof release !== "function") return;
  try {
    wiki.recover();
  } finally {
    release();
  }
}

export function lockWiki(settings: Settings): ReturnType<typeof tryLock> {
  return tryLock(join(wikiPaths(settings).state, "writer.lock"));
}

/** Runs `work` as the wiki's only writer. */
export async function writeWiki<Result>(
  workspace: Workspace,
  work: (wiki: Wiki) => Result | Promise<Result>,
): Promise<Result> {
  const { settings } = workspace;
  if (livesInMemory(workspace)) {
    const wiki = inMemory.get(settings) ?? openWiki({ redact: maskFor(settings) });
    inMemory.set(settings, wiki);
    return work(wiki);
  }
  const { root } = wikiPaths(settings);
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await setTimeout(50)) {
    const release = workspace.isInMemory ? "readOnly" : lockWiki(settings);
    if (release === "readOnly")
      throw new BacktrailError(
        "read_only",
        `${root} cannot be written here. Check the folder's permissions.`,
      );
    if (release === "busy") continue;
    try {
      const wiki = storedWiki(settings);
      wiki.recover();
      return await work(wiki);
    } finally {
      release();
    }
  }
  throw new BacktrailError(
    "wiki_busy",
    "Another process is writing the wiki. Try again when it has finished.",
  );
}
