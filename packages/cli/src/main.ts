import { BacktrailError, openMemory, type RefreshResult, type TaskOptions } from "@backtrail/memory";
import packageJson from "../package.json" with { type: "json" };
import type { MemoryCommand, Reply, Surroundings } from "./args/command.js";
import { commandHelp, generalHelp } from "./args/help.js";
import { type Invocation, parseArguments } from "./args/parse.js";
import { COMMANDS, GROUPS } from "./commands/groups.js";
import { logRecall } from "./log-recall.js";
import { openOutput } from "./terminal/output.js";
import { ProgressBar } from "./terminal/progress.js";
import { createStyle, safeJson } from "./terminal/style.js";

const STALE: Readonly<Partial<Record<RefreshResult["status"], string>>> = {
  busy: "Another process is indexing, so the newest history may be missing.",
  readOnly: "The data folder is read-only here, so the newest history is missing.",
};

/** Runs the command line, and returns the exit status. */
export async function main(argv: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const [stdout, stderr] = [openOutput(1), openOutput(2)];
  const style = createStyle(stdout.isTerminal && !env.NO_COLOR && env.TERM !== "dumb");
  const warn = (message: string) => stderr.write(`backtrail: ${style.finish(message)}\n`);
  const end = argv.indexOf("--");
  const isJson = argv.slice(0, end < 0 ? undefined : end).includes("--json");
  const progress = new ProgressBar(stderr);
  try {
    const { command, operands, options } = parseArguments(argv, COMMANDS);
    if (!command || options.help) {
      stdout.write(
        `${command ? commandHelp(command) : options.version ? packageJson.version : generalHelp(GROUPS)}\n`,
      );
      return 0;
    }
    const program = env.BACKTRAIL_COMMAND || "backtrail";
    const display = { style, columns: stdout.columns, program, isDemo: Boolean(options.demo) };
    const print = (reply: Reply) => {
      progress.clear();
      for (const warning of reply.warnings ?? []) warn(warning);
      return stdout.write(
        `${isJson ? safeJson(reply.value, reply.isLine) : style.finish(reply.text(display))}\n`,
      );
    };
    const surroundings = { env, operands, print };
    const reply =
      command.effect === "standalone"
        ? await command.run(options, surroundings)
        : await run(command, options, surroundings, { onProgress: (step) => progress.update(step) });
    if (reply) print(reply);
    return reply?.status ?? 0;
  } catch (error) {
    progress.clear();
    const code = error instanceof BacktrailError ? error.code : "failed";
    const said = error instanceof Error ? error.message : String(error);
    const message = code === "invalid_argument" ? withFlagNames(said) : said;
    if (isJson) stdout.write(`${safeJson({ error: message, code })}\n`);
    else warn(message);
    return code === "invalid_argument" ? 2 : 1;
  }
}

// An interrupt needs no handler: the archive and the index survive a kill at any point, and the next run goes on.
async function run(
  command: MemoryCommand,
  given: Invocation["options"],
  surroundings: Surroundings,
  task: TaskOptions,
): Promise<Reply | undefined> {
  const { env, operands } = surroundings;
  const { json, noRefresh, demo: isDemo, ...options } = given;
  const demo = isDemo ? (await import("./demo.js")).unpackDemo() : undefined;
  const memory = await openMemory(demo ? { env: { HOME: demo.home, TZ: env.TZ }, ephemeral: true } : { env });
  try {
    const refreshed =
      demo || (command.effect !== "writes" && !noRefresh) ? await memory.refresh(task) : undefined;
    const answer = async () => command.run(memory, operands.join(" "), { ...options, ...task }, surroundings);
    const reply = await answer().catch(async (error) => {
      // A refresh repairs the damage that it meets, but reads little of the index.
      if (!refreshed || !(error instanceof BacktrailError) || error.code !== "index_damaged") throw error;
      await memory.indexRebuild(task).catch(() => Promise.reject(error));
      refreshed.warnings.push("The index was damaged, and has been rebuilt.");
      return answer();
    });
    if (!reply) return undefined;
    await logRecall(memory, command.name, operands, options, reply.value);
    // A search says itself when it is stale.
    const stale = refreshed && command.name !== "search" ? STALE[refreshed.status] : undefined;
    return {
      ...reply,
      warnings: [...(refreshed?.warnings ?? []), ...(stale ? [stale] : []), ...(reply.warnings ?? [])],
    };
  } finally {
    await memory.close();
    demo?.remove();
  }
}

/** The library names its options; a person typed flags. */
function withFlagNames(message: string): string {
  return message.replace(
    /^[a-z]\w*(?= must be| is another)|(?<=another name for |[Gg]ive either |regex or |or use |cannot be given )(?:since|regex|exact|fresh)\b/g,
    (option) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
  );
}
