import { readFileSync } from "node:fs";
import { BIN, claude, json, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { describe, expect, test } from "vitest";

const LIBRARY = new URL("../dist/memory.mjs", import.meta.url).href;

function history() {
  const sessions = ["a", "b", "c"].map((id, at) => {
    const session = claude(id);
    for (let turn = 0; turn < 20; turn++)
      session.turn(
        `${"filler ".repeat(turn * 9)}stale lockfile ${"cache ".repeat(at)}`,
        `Locked file ${turn}`,
      );
    return session;
  });
  return temporaryHome(...sessions);
}

async function limited(home, kilobytes: number, ...args: string[]) {
  const script = `ulimit -v ${kilobytes}; exec "$@"`;
  const result = await outcome(launch(home, "/bin/sh", ["-c", script, "sh", process.execPath, ...args]));
  expect(result, result.stderr).toMatchObject({ status: 0 });
  return result.stdout;
}

const ranked = ({ results }) => results.flatMap(({ hits }) => hits.map(({ ref, score }) => [ref, score]));

describe.skipIf(process.platform !== "linux")("under `ulimit -v`", () => {
  test.each([8e6, 2e6, 1.7e6])(
    "of %i KB, the CLI indexes a large history and searches",
    async (kilobytes) => {
      const home = history();
      for (const id of ["d", "e"])
        home.save(
          claude(id)
            .turn("hi")
            .raw({ type: "padding", text: " ".repeat(7e6) }),
        );
      expect(await limited(home, kilobytes, BIN, "search", "lockfile")).toContain("backtrail://a/");
    },
  );

  test("the library ranks as it does without a limit", async () => {
    const home = history();
    const queries = ["stale cache lockfile", '"stale lockfile" -cache', "lock*"];
    const expected = [];
    for (const query of queries) expected.push(ranked(await json(home, "search", query)));
    const program = `
      const memory = await (await import(${JSON.stringify(LIBRARY)})).openMemory();
      for (const query of ${JSON.stringify(queries)}) console.log(JSON.stringify(await memory.search(query)));`;
    const lines = (await limited(home, 8e6, "--input-type=module", "-e", program)).trim().split("\n");
    expect(expected.flat().length).toBeGreaterThan(9);
    expect(lines.map((line) => ranked(JSON.parse(line)))).toEqual(expected);
  });

  test("pictures are drawn", async () => {
    const home = history();
    await limited(home, 8e6, BIN, "tree", "a", "--format", "png", "--output", "tree.png");
    expect(readFileSync(home.at("tree.png"), "latin1")).toMatch(/^.PNG/);
  });
});
