import * as fs from "node:fs";
import { basename, join } from "node:path";
import { DRAFT } from "@backtrail/schema/files";
import { filesWith } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { portraitOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test, vi } from "vitest";

vi.mock("node:fs", { spy: true });
const { writeFileSync } = await vi.importActual("node:fs");

const SECRET = "plumquartz";

test.each(["index.db", "activity.db"])(
  "forget builds %s anew when a copy of it does not fit",
  async (name) => {
    const home = temporaryHome(
      claude("gone").turn(`walrus ${SECRET}`).run(`cat ${SECRET}.ts`, "ok"),
      claude("kept").turn("walrus heron").run("cat heron.ts", "ok"),
    );
    const memory = await home.open();
    await memory.index();
    expect(filesWith(join(home.data, "index"), SECRET)).toContainEqual(expect.stringContaining(name));

    let refusals = 0;
    vi.mocked(fs.writeFileSync).mockImplementation((path, ...rest) => {
      if (basename(String(path)) !== name + DRAFT) return writeFileSync(path, ...rest);
      refusals++;
      throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: "open" });
    });
    await memory.forget({ session: "gone" });
    vi.mocked(fs.writeFileSync).mockRestore();

    expect(refusals).toBe(1);
    expect(filesWith(home.data, SECRET)).toEqual([]);
    const picture = async () => [
      await portraitOf(memory, ["walrus", "heron"]),
      await memory.graphSearch("heron"),
    ];
    const after = await picture();
    expect((await memory.search("walrus")).results).toHaveLength(1);
    await memory.indexRebuild();
    expect(after).toEqual(await picture());
  },
);
