import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { type Env, type Project, projectOf } from "@backtrail/schema/log";
import { stateFile } from "./state.js";

const KEPT_MS = 10 * 60_000;
const KEPT_REPOSITORIES = 20;

/**
 * The project of a directory. Only git can name a repository that has no remote, and starting it would double
 * what a hook costs, so its answer is kept for a while in lines of `<repository's inode> <root commit> <time>`.
 */
export function projectAt(directory: string, env: Env, timeoutMs: number): Project {
  return projectOf(directory, {
    rootCommit(gitDirectory, ask) {
      const file = stateFile(env, "root-commits");
      const { ino, birthtimeMs } = statSync(gitDirectory, { throwIfNoEntry: false }) ?? {};
      const key = `${ino}-${birthtimeMs}`;
      const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
      const [, known, time] = lines.find((line) => line.startsWith(`${key} `))?.split(" ") ?? [];
      if (known && Date.now() - Number(time) < KEPT_MS) return known;
      const commit = ask(timeoutMs);
      if (commit)
        writeFileSync(
          file,
          [`${key} ${commit} ${Date.now()}`, ...lines].slice(0, KEPT_REPOSITORIES).join("\n"),
          { mode: 0o600 },
        );
      return commit;
    },
  });
}
