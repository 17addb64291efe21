import { fileURLToPath } from "node:url";
import { builtInAdapters } from "@backtrail/adapters";
import { describe, expect, test } from "vitest";
import { PORT } from "./dialects.js";
import { temporarySandbox } from "./sandbox.js";

/** Holds both clients, and a Node that is new enough for them. */
const PREFIX = process.env.BACKTRAIL_TEST_PI_QWEN;
const BIN = fileURLToPath(new URL("../../../cli/dist/bin.js", import.meta.url));
const MODEL = "claude-sonnet-4-5";
const env = {
  PATH: `${PREFIX}/node_modules/.bin:${PREFIX}/bin:/usr/bin:/bin:/usr/sbin`,
  PI_OFFLINE: "1",
  ANTHROPIC_MODEL: MODEL,
};

const CLIENTS = [
  {
    client: "pi",
    settings: [
      ".pi/agent/models.json",
      { providers: { anthropic: { baseUrl: `http://127.0.0.1:${PORT}` } } },
    ],
    flags: ["--model", `anthropic/${MODEL}`],
    shell: "bash",
    write: (path, content) => ({ tool: "write", args: { path, content } }),
  },
  {
    client: "qwen",
    settings: [
      ".qwen/settings.json",
      {
        security: { auth: { selectedType: "anthropic" } },
        privacy: { usageStatisticsEnabled: false },
        // Its note-taker would call the model too, and take steps of the script.
        memory: { enableManagedAutoMemory: false },
      },
    ],
    flags: ["--yolo"],
    shell: "run_shell_command",
    write: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  },
];

describe.skipIf(!PREFIX || process.platform !== "linux")(
  "with the real clients",
  { timeout: 300_000 },
  () => {
    test.each(CLIENTS)(
      "what $client writes is read whole, and its session resumes",
      async ({ client, settings, flags, shell, write }) => {
        const box = temporarySandbox().write(...settings);
        const run = (command) => ({ tool: shell, args: { command } });
        const ask = (program, prompt, steps, cwd?) =>
          box.ask(client, prompt, steps, { command: [...program, ...flags, "-p", prompt], env, cwd });
        await ask([client], "Plan the pelican census", [
          run("node census.js"),
          write(box.at("shop/census.js"), "exports.count = 'nine storks';\n"),
          run("node census.js"),
          run("git init -q && git add . && git commit -m 'Add the heron table'"),
        ]);
        const memory = await box.refreshed();
        const [{ sessionId }] = await memory.sessions();

        const { argv, cwd } = await memory.resume(sessionId);
        const { sessionVariable } = builtInAdapters.find(({ id }) => id === client);
        const recall = run(
          `'${process.execPath}' '${BIN}' search pelican --include-current; echo egret $${sessionVariable}`,
        );
        const { seen, results } = await ask(argv, "What was the plan?", [recall], cwd);
        expect(seen).toContain("nine storks");
        expect(results.at(-1)).toContain("Plan the pelican census");
        expect(results.at(-1)).toContain(`egret ${sessionId}`);
        await memory.refresh();

        const hits = async (query, kind) =>
          (await memory.search(query, { kind })).results.flatMap((result) => result.hits);
        expect(await memory.sessions()).toMatchObject([
          { sessionId, project: "shop", turnCount: 2, tokens: { input: 700, output: 350 } },
        ]);
        expect(await hits("pelican", "prompt")).toHaveLength(1);
        expect(await hits("pelican", "toolResult")).toEqual([]);
        expect(await hits("egret", "toolResult")).toHaveLength(1);
        expect(JSON.stringify(await memory.fix(`Error: Cannot find module '${cwd}/census.js'`))).toContain(
          "nine storks",
        );
        expect(JSON.stringify(await memory.why("census.js:1", { cwd }))).toContain("pelican census");
        expect(JSON.stringify(await memory.events({ type: "git_commit" }))).toContain("Add the heron table");
      },
    );
  },
);
