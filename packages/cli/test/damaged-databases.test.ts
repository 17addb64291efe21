import { readFileSync, writeFileSync } from "node:fs";
import { claude, cli, temporaryHome } from "@backtrail/testing/cli";
import { expect, test } from "vitest";

const PAGE = 8192;
const session = () =>
  claude("s1")
    .prompt("Feed the wombat")
    .run("npm test", "TypeError: wombat is not fed", 1)
    .tool("Edit", { file_path: "/work/shop/feed.ts", old_string: "a", new_string: "b" }, "ok")
    .run("npm test", "ok")
    .reply("We decided to feed the wombat at noon.");

const DAMAGES = {
  "is no database": (bytes) => bytes.fill("wombat"),
  "is cut short": (bytes) => bytes.subarray(0, PAGE * 2 + 100),
  "has lost its later pages": (bytes) => bytes.fill(0xee, bytes.length / 2),
  "has only its first page": (bytes) => bytes.fill(0, PAGE),
  "is of a newer release": (bytes) => bytes.fill(0x7f, 60, 64),
};

test.each([
  { file: "index.db", command: "search wombat" },
  { file: "activity.db", command: "fix TypeError: wombat is not fed" },
  { file: "graph.db", command: "graph search wombat" },
])("`$command` answers the same whatever has happened to $file", async ({ file, command }) => {
  const home = temporaryHome(session());
  const args = command.split(" ");
  const sound = await cli(home, args);
  expect(sound.stdout).toContain("backtrail://s1");
  home.remove(".claude");
  const expected = (await cli(home, args)).stdout;
  const path = home.at(`.backtrail/index/${file}`);
  for (const [damage, spoil] of Object.entries(DAMAGES)) {
    home.remove(`.backtrail/index/${file}-wal`, `.backtrail/index/${file}-shm`);
    writeFileSync(path, spoil(readFileSync(path)));
    const { stdout, stderr } = await cli(home, args);
    expect(stdout, `${damage}: ${stderr}`).toBe(expected);
    if (file === "index.db" && !damage.includes("newer"))
      expect(stderr, damage).toContain("The index was damaged, and has been rebuilt.");
  }
});
