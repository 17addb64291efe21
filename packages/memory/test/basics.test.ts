import { expect, test } from "vitest";
import { memoryOf } from "./support/home.js";
import { find } from "./support/results.js";
import { PROVIDERS } from "./support/transcripts.js";

test.each(PROVIDERS)(
  "finds all that a $provider session said and did, and opens each place",
  async ({ start }) => {
    const session = start("s1").prompt("aardvark").thinking("bison").run("cheetah", "dingo").reply("egret");
    const memory = await memoryOf(session.compact("ferret").turn("Go on"));
    const kinds = {
      aardvark: "prompt",
      bison: "thinking",
      cheetah: "toolInput",
      dingo: "toolResult",
      egret: "reply",
      ferret: "summary",
    };
    for (const [word, kind] of Object.entries(kinds)) {
      const hits = await find(memory, word);
      expect(hits).toMatchObject([{ sessionId: "s1", kind, snippet: word }]);
      expect(JSON.stringify(await memory.context(hits[0].ref))).toContain(word);
    }
  },
);
