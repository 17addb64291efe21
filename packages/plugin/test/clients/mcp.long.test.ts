import { readFileSync } from "node:fs";
import { BIN } from "@backtrail/testing/cli";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { GEMINI_SETTINGS, OPENCODE_CONFIG } from "./dialects.js";
import { hasOtherClients, temporarySandbox } from "./sandbox.js";

const SETTINGS = {
  gemini: [".gemini/settings.json", GEMINI_SETTINGS],
  opencode: [".config/opencode/opencode.json", OPENCODE_CONFIG],
} as const;

describe.skipIf(!hasOtherClients)("with the real clients", { timeout: 300_000 }, () => {
  test.each(["gemini", "opencode"] as const)(
    "after install, %s gives the model the tools' answers, which are not indexed again",
    async (client) => {
      const box = temporarySandbox();
      const [file, settings] = SETTINGS[client];
      const before = `// Mine\n${JSON.stringify(settings, null, 4)}\n`;
      const earlier = claude("s1", { cwd: box.project, at: Date.now() - 3_600_000 })
        .prompt("Plan the pelican census")
        .reply("The pelican count is capped by the quokkaledger.");
      box.write(file, before).save(earlier);
      // Only the install knows this folder, so the server must learn it from its entry.
      const env = { BACKTRAIL_HOME: box.at("my memory") };
      await box.printed(["node", BIN, "install", client], { env });

      const steps = [
        { mcp: "search", args: { query: "capped" } },
        { mcp: "focus", args: {} },
      ];
      const waitFor = client === "opencode" ? "tools.backtrail." : "";
      const { results } = await box.ask(client, "Why was it capped?", steps, { waitFor });
      // The conversation in progress is neither a hit nor the place where work stopped.
      expect(results.slice(-2)).toEqual([
        expect.stringMatching(/\b1 hit for.*quokkaledger/s),
        expect.stringMatching(/Stopped .* in "Plan the pelican census"/),
      ]);

      const memory = await box.refreshed({ env });
      expect((await memory.stats()).recall.calls).toBe(2);
      expect(await memory.sessions({ provider: client })).toHaveLength(1);
      for (const word of ["quokkaledger", "census"])
        expect(
          (await memory.search(word)).results.map(({ provider }) => provider),
          word,
        ).toEqual(["claude"]);

      await box.printed(["node", BIN, "uninstall", client], { env });
      expect(readFileSync(box.at(file), "utf8")).toBe(before);
    },
  );
});
