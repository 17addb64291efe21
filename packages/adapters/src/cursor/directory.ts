// A transcript does not name its directory. Its folder's name is that path with all but letters and digits lost.

import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { statOf } from "@backtrail/schema/files";
import { checkoutsOf } from "../parsing/checkouts.js";
import { objectOf, stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";
import { blocksOf } from "./decode.js";

const ABSOLUTE = /^(?:[\\/]|[A-Za-z]:[\\/])/;
/** A window of several folders is named for its workspace file, and one of none by a number. */
const NO_FOLDER = /-(?:code-workspace|workspace-json)$|^(?:\d+|empty-window)$/;

/** In lower case, since Windows spells a drive either way. */
function slugOf(path: string): string {
  return path
    .replace(/[^a-zA-Z0-9]+/g, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}

/** The directory of the transcript at `path`, by the paths that its calls name, or else by the folders on this disk. */
export function directoryOf(path: string, messages: readonly TranscriptRecord[]): string | undefined {
  const slug = windowOf(path);
  const named = pathsIn(messages);
  if (NO_FOLDER.test(slug)) return checkoutsOf(named)[0];
  const [shortest] = named
    .flatMap((each) => ancestorOf(each, slug) ?? [])
    .sort((a, b) => a.length - b.length);
  if (shortest) return shortest;
  const [, drive, below = slug] = (process.platform === "win32" && /^([a-z])-(.*)/.exec(slug)) || [];
  const [found, ...others] = foldersNamed(drive ? `${drive}:\\` : sep, below);
  return others.length === 0 ? found : undefined;
}

/** A window of several folders does not list them, so they are the checkouts that its chat worked in. */
export function foldersOf(path: string, messages: () => readonly TranscriptRecord[]): string[] {
  return NO_FOLDER.test(windowOf(path)) ? checkoutsOf(pathsIn(messages())) : [];
}

function windowOf(path: string): string {
  const segments = path.split(sep);
  return slugOf(segments[segments.lastIndexOf("agent-transcripts") - 1] ?? "");
}

function pathsIn(messages: readonly TranscriptRecord[]): string[] {
  return [...new Set(messages.flatMap(blocksOf).flatMap(pathsOf))];
}

function pathsOf({ input }: TranscriptRecord): string[] {
  const { path, target_directory, working_directory } = objectOf(input);
  const patched = /^\*\*\* \w+ File: (.+)/m.exec(stringOf(input) ?? "")?.[1];
  return [path, target_directory, working_directory, patched].flatMap((each) =>
    typeof each === "string" && ABSOLUTE.test(each) ? each : [],
  );
}

/** The longest start of a path that has this slug. A name without Latin letters adds nothing to a slug. */
function ancestorOf(path: string, slug: string): string | undefined {
  if (!slugOf(path).startsWith(slug)) return undefined;
  const starts = Array.from(path.matchAll(/(?<=[^\\/])(?:[\\/]|$)/g), ({ index }) => path.slice(0, index));
  return starts.findLast((start) => slugOf(start) === slug);
}

/** Every folder below `folder` whose path from there has this slug. Only folders that could lead to one are listed. */
function foldersNamed(folder: string, slug: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const [own, path] = [slugOf(name), join(folder, name)];
    if (own === slug) return statOf(path)?.isDirectory() ? path : [];
    return own !== "" && slug.startsWith(`${own}-`) ? foldersNamed(path, slug.slice(own.length + 1)) : [];
  });
}
