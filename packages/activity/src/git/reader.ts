import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Env } from "@backtrail/schema/log";
import { type PatchedCommit, parseLog } from "./patches.js";

const TIMEOUT_MS = 10_000;
const MOST_BYTES = 128 * 2 ** 20;

/** A repository's config can name programs to run, and can change every format. None of that is obeyed. */
const GLOBAL = [
  "--no-pager",
  "--literal-pathspecs",
  ...["core.fsmonitor=false", "core.quotePath=false", "log.follow=false"].flatMap((each) => ["-c", each]),
];
const PATCHES =
  "log --stdin --patch --unified=0 --root --no-show-signature --no-ext-diff --no-textconv --no-color --no-notes --no-renames --no-relative --submodule=short --src-prefix=a/ --dst-prefix=b/ --encoding=UTF-8".split(
    " ",
  );

/** Git could not answer. The message is a sentence for the user. */
export class GitFailure extends Error {}

/** Reads one checkout's history. Hashes and paths go through standard input, so none can be taken for an option. */
export class GitReader {
  readonly #folder: string;
  readonly #env: Env;

  constructor(folder: string, env: Env) {
    this.#folder = folder;
    const own = Object.entries({ PATH: process.env.PATH, ...env }).filter(([name]) => !/^GIT_/i.test(name));
    // A partial clone would otherwise fetch what it lacks.
    const offline = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0" };
    this.#env = { ...Object.fromEntries(own), ...offline, LC_ALL: "C" };
  }

  /** Those of these commits that the repository has, on any branch or none. */
  async commits(hashes: readonly string[]): Promise<PatchedCommit[]> {
    const valid = hashes.filter((hash) => /^[\da-f]{7,64}$/.test(hash));
    if (valid.length === 0) return [];
    // With no revision left, git would show HEAD.
    const found = await this.#log(["--no-walk", "--ignore-missing"], valid);
    return found.filter(({ sha }) => valid.some((hash) => sha.startsWith(hash)));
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
    const separator = randomUUID();
    const format = `--format=${separator}%H %ct%n%B${separator}`;
    // Options that bear on the revisions must come before `--stdin`.
    const output = await this.run(PATCHES.toSpliced(1, 0, ...options, format), input);
    return parseLog(output.toString(), separator);
  }

  /** Runs git with lines on its standard input. It rejects with a `GitFailure`. */
  run(words: readonly string[], input: readonly string[] = []): Promise<Buffer> {
    const options = { env: this.#env, timeout: TIMEOUT_MS, maxBuffer: MOST_BYTES, windowsHide: true };
    return new Promise((resolve, reject) => {
      const child = execFile(
        "git",
        ["-C", this.#folder, ...GLOBAL, ...words],
        { ...options, encoding: "buffer" },
        (error, stdout, stderr) => {
          if (!error) return resolve(stdout);
          const said = /^fatal: (.*)/m.exec(stderr.toString())?.[1];
          const isTooMuch = error.killed || error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER";
          if (error.code === "ENOENT") reject(new GitFailure("git is not installed"));
          else if (isTooMuch) reject(new GitFailure("its files have too much history to read"));
          else reject(new GitFailure(`git could not read the repository (${said ?? `exit ${error.code}`})`));
        },
      );
      // Git may end before it has read all; its exit status tells why.
      child.stdin?.on("error", () => {}).end(`${input.join("\n")}\n`);
    });
  }
}
