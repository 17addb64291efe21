import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

async function opened() {
  const session = claude("one").turn("About walruses");
  const home = temporaryHome(session, claude("two").turn("About herons"));
  return { session, home, memory: await home.refreshed() };
}

const ENDINGS = {
  export: ["md", "html", "json", "jsonl"],
  tree: ["txt", "json", "dot", "mmd", "svg", "png"],
  handoff: ["md"],
};

describe.each(Object.entries(ENDINGS))("%s", (command, endings) => {
  test("replaces its own output in every format, and no other command's", async () => {
    const { home, memory } = await opened();
    for (const ending of endings) {
      const output = home.at(`out.${ending}`);
      await memory[command]("one", { output });
      const first = readFileSync(output);
      for (const other of Object.keys(ENDINGS).filter((each) => each !== command))
        await expect(memory[other]("two", { output })).rejects.toMatchObject({ code: "file_exists" });
      expect(readFileSync(output)).toEqual(first);
      await memory[command]("two", { output });
      expect(readFileSync(output)).not.toEqual(first);
    }
  });

  test("replaces any other file only by force", async () => {
    const { session, home, memory } = await opened();
    await memory[command]("one", { output: home.at("annotated") });
    home.append("annotated", "My own notes.\n");
    for (const output of [home.at(session.path), home.at("annotated")]) {
      const before = readFileSync(output);
      await expect(memory[command]("two", { output })).rejects.toThrow(/--force/);
      expect(readFileSync(output)).toEqual(before);
      await memory[command]("two", { output, force: true });
      expect(readFileSync(output, "utf8")).toContain("herons");
    }
  });
});

test("a folder is never replaced", async () => {
  const { home, memory } = await opened();
  mkdirSync(home.at("folder"));
  for (const output of [home.at("folder"), `${home.at("new")}/`])
    await expect(memory.export("one", { output, force: true })).rejects.toThrow(/names a folder/);
});

test.each(["-", "/dev/stdout"])("%s prints the export", async (output) => {
  const { memory } = await opened();
  expect(await memory.export("one", { output })).toMatchObject({
    output: null,
    content: expect.stringContaining("walruses"),
  });
});

describe.skipIf(process.platform === "win32")("on POSIX", () => {
  test("a file that others could read becomes private", async () => {
    const { home, memory } = await opened();
    const output = home.write("empty.md", "").at("empty.md");
    chmodSync(output, 0o644);
    await memory.export("one", { output });
    expect(statSync(output).mode & 0o777).toBe(0o600);
  });

  test("a link stays, and what it leads to is judged", async () => {
    const { session, home, memory } = await opened();
    symlinkSync(home.at(session.path), home.at("transcript.md"));
    await expect(memory.export("one", { output: home.at("transcript.md") })).rejects.toThrow(/--force/);
    symlinkSync("later.md", home.at("link.md"));
    for (const id of ["one", "two"]) await memory.export(id, { output: home.at("link.md") });
    expect(lstatSync(home.at("link.md")).isSymbolicLink()).toBe(true);
    expect(readFileSync(home.at("later.md"), "utf8")).toContain("herons");
  });

  test("a pipe is written as it is", async () => {
    const { home, memory } = await opened();
    const output = home.at("pipe");
    execFileSync("mkfifo", [output]);
    const [text] = await Promise.all([readFile(output, "utf8"), memory.export("one", { output })]);
    expect([text.includes("walruses"), statSync(output).isFIFO()]).toEqual([true, true]);
  });
});
