import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { realPathOf } from "../files/link.js";
import { runGitSync } from "./git.js";
import { normalizeRemote } from "./remote.js";

/** A git repository on this machine's disk. */
export interface Repository {
  /** The main checkout, or the repository itself when it is bare. */
  root: string;
  /** The top of the working tree in which it was found, which differs from `root` in a linked worktree. */
  checkout: string;
  /** The git directory that all worktrees share. */
  commonDirectory: string;
}

/** The repository at or above `directory`, which need not exist itself. */
export function findRepository(directory: string): Repository | null {
  if (!isAbsolute(directory)) return null;
  for (let folder = realPathOf(directory); ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository) return { ...repository, root: realPathOf(repository.root), checkout: folder };
    if (folder === dirname(folder)) return null;
  }
}

function repositoryAt(folder: string): Omit<Repository, "checkout"> | null {
  const marker = join(folder, ".git");
  if (existsSync(join(marker, "HEAD"))) return { root: folder, commonDirectory: marker };
  const pointer = /^gitdir: *(.+)/.exec(readText(marker))?.[1];
  if (!pointer) return null;

  const own = resolve(folder, pointer.trim());
  // A worktree that was pruned has no `commondir` left, but its path still tells.
  const shared =
    readText(join(own, "commondir")).trim() || (basename(dirname(own)) === "worktrees" && "../..");
  if (!shared) return { root: folder, commonDirectory: own };
  const commonDirectory = resolve(own, shared);
  const isInsideCheckout = basename(commonDirectory).startsWith(".");
  return { root: isInsideCheckout ? dirname(commonDirectory) : commonDirectory, commonDirectory };
}

/** The normalised `origin`, else the first other network remote. */
export function remoteOf({ commonDirectory }: Repository): string | null {
  const remotes = new Map<string, string>();
  let name: string | undefined;
  for (const line of readText(join(commonDirectory, "config")).split("\n")) {
    if (/^\s*\[/.test(line)) name = /^\s*\[remote\s+"(.*)"\]/i.exec(line)?.[1];
    const url = /^\s*url\s*=\s*(?:"([^"]*)"|([^#;]*))/i.exec(line);
    const remote = url && normalizeRemote(url[1] ?? url[2] ?? "");
    if (name !== undefined && remote && !remotes.has(name)) remotes.set(name, remote);
  }
  return remotes.get("origin") ?? remotes.values().next().value ?? null;
}

/** The first commit of the main checkout. Null when there is none, or no git to ask. */
export function rootCommitOf({ commonDirectory }: Repository, timeoutMs: number): string | null {
  const args = ["--git-dir=.", "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"];
  try {
    const commits = runGitSync({ directory: commonDirectory, env: process.env, timeoutMs }, args);
    return /^[0-9a-f]{40,64}/.exec(commits.toString())?.[0] ?? null;
  } catch {
    return null;
  }
}

function readText(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}
