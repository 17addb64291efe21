import { type Env, runGit } from "@backtrail/schema/log";
import { logFormat } from "./log.js";
import { type PatchedCommit, withPatch } from "./patches.js";

const TIMEOUT_MS = 10_000;
const PATCHES = "--patch --unified=0 --no-renames --submodule=short --src-prefix=a/ --dst-prefix=b/".split(
  " ",
);

export const RENAMES = [
  "log",
  "--find-renames",
  "--diff-filter=R",
  "--name-status",
  "--no-relative",
  "--format=",
  "-z",
];

/** The old and new names in the output of {@link RENAMES}. */
export function renamesIn(output: Buffer): [from: string, to: string][] {
  const found = output.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g);
  return Array.from(found, ([, from = "", to = ""]) => [from, to]);
}

/** Reads one checkout's history. Hashes and paths go through standard input, so none can be taken for an option. */
export class GitReader {
  readonly #directory: string;
  readonly #env: Env;

  constructor(directory: string, env: Env) {
    this.#directory = directory;
    this.#env = env;
  }

  /** Those of these commits that the repository has, on any branch or none. */
  async commits(hashes: readonly string[]): Promise<PatchedCommit[]> {
    const valid = hashes.filter((hash) => /^[\da-f]{7,64}$/.test(hash));
    if (valid.length === 0) return [];
    // With no revision left, git would show HEAD.
    const found = await this.#log(["--no-walk", "--ignore-missing"], valid);
    return found
      .filter(({ sha }) => valid.some((hash) => sha.startsWith(hash)))
      .map((commit) => (commit.isCut ? { ...commit, files: new Map() } : commit));
  }

  /** The new name of each file that these commits renamed, by its old name. */
  async renames(hashes: readonly string[]): Promise<Map<string, string>> {
    if (hashes.length === 0) return new Map();
    return new Map(renamesIn(await this.run([...RENAMES, "--no-walk", "--stdin"], hashes)));
  }

  /** The commits of the checked-out branch that touched these files since a time, parents first. */
  history(paths: readonly string[], since: number): Promise<PatchedCommit[]> {
    const from = `--max-age=${Math.max(Math.floor(since / 1000), 0)}`;
    return this.#log(["--topo-order", "--reverse", from], ["HEAD", "--", ...paths]);
  }

  /** The text of each file in the latest commit. A missing one is left out. */
  async contents(paths: readonly string[]): Promise<Map<string, string>> {
    const output = await this.run(
      ["cat-file", "--batch"],
      paths.map((path) => `HEAD:${path}`),
    );
    const contents = new Map<string, string>();
    let at = 0;
    for (const path of paths) {
      const end = output.indexOf(10, at);
      const size = /^[\da-f]+ \w+ (\d+)$/.exec(output.toString("utf8", at, end))?.[1];
      at = end + 1;
      if (size === undefined) continue;
      contents.set(path, output.toString("utf8", at, at + Number(size)));
      at += Number(size) + 1;
    }
    return contents;
  }

  async #log(options: readonly string[], input: readonly string[]): Promise<PatchedCommit[]> {
    const { args, parse } = logFormat();
    // Options that bear on the revisions must come before `--stdin`.
    const records = parse(await this.run([...args, ...options, ...PATCHES, "--stdin"], input));
    const isShallow =
      records.some(({ parent }) => parent === "") &&
      String(await this.run(["rev-parse", "--is-shallow-repository"])).trim() === "true";
    return records.map((record) => ({ ...withPatch(record), isCut: isShallow && record.parent === "" }));
  }

  /** Runs git with lines on its standard input. It rejects with a `GitError`. */
  run(words: readonly string[], input: readonly string[] = []): Promise<Buffer> {
    return runGit({ directory: this.#directory, env: this.#env, timeoutMs: TIMEOUT_MS }, words, input);
  }
}
