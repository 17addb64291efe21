import { execFileSync } from "node:child_process";
import { temporaryHome } from "./home.js";

export const [OLD, NEW] = ['host = "localhost"', 'host = "127.0.0.1"'];
export const file = (line, last = "max = 10") => `${line}\n\n# one\n# two\n# three\n${last}\n`;

/** A real repository whose one file, by this name, has the old line. */
export function repository(path = "pool.conf") {
  const home = temporaryHome();
  const root = home.at("shop");
  const env = { ...home.env, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...words], {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const write = (text, name = path) => home.write(`shop/${name}`, text);
  const commit = (text, subject, name = path) => {
    write(text, name);
    git("add", "--all");
    git("commit", "-m", subject);
    return git("rev-parse", "HEAD");
  };
  write("");
  git("init", "--initial-branch=main");
  commit(file(OLD), "Start");
  return { home, root, env, git, write, commit };
}
