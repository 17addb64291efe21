import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { installed, isWindows, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { CORPORA } from "@backtrail/testing/home";
import { describe, expect, onTestFinished, test } from "vitest";
import { startFakeEmbedder } from "../packages/bench/src/vectors/fake-embedder.js";
import { renderDemo } from "../packages/cli/demo/render.mjs";
import { flagsOf } from "../packages/cli/src/args/command.js";
import { COMMANDS } from "../packages/cli/src/commands/table.js";

const at = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const PAGES = [
  "README.md",
  "packages/cli/README.md",
  ...readdirSync(at("docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** These start a server, build, or need another program. The smoke, plugin and browser tests run their like. */
const RUN_ELSEWHERE =
  /^(?:backtrail (?:explore|install)|npm|npx|node|tar|curl|claude|codex|copilot|llama-server)\b/m;

function blocksOf(page: string) {
  const blocks = readFileSync(at(page), "utf8").matchAll(/^( *)```(sh|console|js)\n(.*?)^\1```/gms);
  return [...blocks]
    .map(([, indent, language, code]) => ({
      language,
      code: code.replace(new RegExp(`^${indent}`, "gm"), "").replace(/npm start --(?= )/g, "backtrail"),
    }))
    .filter(({ language, code }) => language === "js" || !RUN_ELSEWHERE.test(code.replace(/^\$ /gm, "")));
}

/** A user with the demo history and the recorded one, and the files that the guides speak of. */
async function reader() {
  const home = temporaryHome();
  await renderDemo(home.path);
  home.copyCorpus(...Object.keys(CORPORA));
  home.write("work/events.jsonl", [{ type: "custom_deploy", summary: "Shipped 1.3" }]);
  home.write("work/leaked.txt", "zebrafinch\n");
  home.write("work/my-queries.jsonl", [
    { text: "why five retries", relevant: ["backtrail://8d3329c4/turn/1"] },
  ]);
  mkdirSync(home.at("Sync/backtrail"), { recursive: true });
  symlinkSync(at("node_modules"), home.at("node_modules"));
  const options = {
    cwd: home.at("work"),
    env: { ...installed(home), BACKTRAIL_PASSPHRASE: "an example passphrase" },
  };
  return {
    home,
    async run(program, ...args) {
      const { status, stdout, stderr } = await outcome(launch(home, program, args, options));
      expect(status, `${args.at(-1)}\n${stderr}`).toBe(0);
      return stdout;
    },
  };
}

describe.each(PAGES)("%s", (page) => {
  test("names only commands and flags that exist", () => {
    const mentions = readFileSync(at(page), "utf8").matchAll(/`backtrail ([a-z][^`]*)`/g);
    for (const [whole, words] of mentions) {
      const fitting = COMMANDS.filter(
        ({ name }) => `${words} `.startsWith(`${name} `) || name.startsWith(`${words.split(/ [<.[]/)[0]} `),
      );
      const flags = fitting.flatMap((command) => Object.keys(flagsOf(command)));
      expect(fitting, whole).not.toEqual([]);
      expect(flags, whole).toEqual(expect.arrayContaining(words.match(/(?<= --)[a-z][\w-]*/g) ?? []));
    }
  });

  const blocks = blocksOf(page);
  if (blocks.length === 0) return;
  test.skipIf(isWindows)("has commands and snippets that run, and print what it shows", async () => {
    const { home, run } = await reader();
    if (blocks.some(({ code }) => code.includes("--mode hybrid"))) {
      const embedder = await startFakeEmbedder(8);
      onTestFinished(embedder.stop);
      home.configure({ embedder: { url: embedder.url, model: "fake" } });
      await run("/bin/sh", "-c", "backtrail embed");
    }
    for (const { language, code } of blocks) {
      if (language === "js") await run(process.execPath, "--input-type=module", "--eval", code);
      if (language === "sh") await run("/bin/sh", "-ec", code);
      for (const exchange of language === "console" ? code.split(/^\$ /m).slice(1) : []) {
        const [command, ...shown] = exchange.split("\n");
        const printed = await run("/bin/sh", "-ec", command);
        for (const piece of shown.flatMap((line) => line.split("[...]")))
          expect(printed, command).toContain(piece.trim());
      }
    }
  });
});
