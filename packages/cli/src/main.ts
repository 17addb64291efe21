import { BacktrailError, type TaskOptions, type TimelineEvent } from "@backtrail/memory";
import { type Display, eventLine, OPERATIONS } from "@backtrail/memory/operations";
import { RECALL_START } from "@backtrail/schema";
import packageJson from "../package.json" with { type: "json" };
import {
  type Arguments,
  kebabCase,
  type MemoryCommand,
  type Printed,
  type Surroundings,
} from "./args/command.js";
import { commandHelp, generalHelp } from "./args/help.js";
import { parseArguments } from "./args/parse.js";
import { COMMANDS, GROUPS } from "./commands/table.js";
import { tuneForLongWork } from "./engine.js";
import { withMemory } from "./open.js";
import { displayOf } from "./terminal/display.js";
import { openOutput } from "./terminal/output.js";
import { ProgressBar } from "./terminal/progress.js";
import { createStyle, safeJson } from "./terminal/style.js";

export { QUICK_COMMANDS } from "./commands/table.js";

/** Taking in this much lasts a second or more. */
const LONG_WORK_BYTES = 10e6;

/** Runs the command line, and returns the exit status. */
export async function main(argv: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const [stdout, stderr] = [openOutput(1), openOutput(2)];
  const style = createStyle(stdout.isTerminal && !env.NO_COLOR && env.TERM !== "dumb");
  const warn = (message: string) => stderr.write(`backtrail: ${style.finish(message)}\n`);
  const end = argv.indexOf("--");
  const isJson = argv.slice(0, end < 0 ? undefined : end).includes("--json");
  const progress = new ProgressBar(stderr);
  const onProgress: TaskOptions["onProgress"] = (step) => {
    if (step.phase === "indexing" && step.total > LONG_WORK_BYTES) tuneForLongWork();
    progress.update(step);
  };
  try {
    const { command, operands, options } = parseArguments(argv, COMMANDS);
    if (!command || options.help) {
      stdout.write(
        `${command ? commandHelp(command) : options.version ? packageJson.version : generalHelp(GROUPS)}\n`,
      );
      return 0;
    }
    const display = displayOf(
      style,
      stdout.columns,
      env.BACKTRAIL_COMMAND || undefined,
      options.demo === true,
    );
    const print = (reply: Printed) => {
      progress.clear();
      for (const warning of reply.warnings ?? []) warn(warning);
      return stdout.write(
        `${isJson ? safeJson(reply.value, reply.isLine) : style.finish(reply.text(display))}\n`,
      );
    };
    const given = { operands, options };
    const reply =
      "run" in command
        ? await command.run(given, { env, print })
        : await perform(command, given, { env, print }, { onProgress });
    if (reply) print(reply);
    return reply?.hasFailed ? 1 : 0;
  } catch (error) {
    progress.clear();
    const code = error instanceof BacktrailError ? error.code : "failed";
    const said = error instanceof Error ? error.message : String(error);
    const message =
      error instanceof BacktrailError ? error.messageWith((name) => `--${kebabCase(name)}`) : said;
    if (isJson) stdout.write(`${safeJson({ error: message, code })}\n`);
    else warn(message);
    return code === "invalid_argument" ? 2 : 1;
  }
}

// An interrupt needs no handler: the archive and the index survive a kill at any point, and the next run goes on.
async function perform(
  { name, operation, prepare }: MemoryCommand,
  { operands, options: { json, noRefresh, demo, ...options } }: Arguments,
  { env, print }: Surroundings,
  task: TaskOptions,
): Promise<Printed | undefined> {
  return withMemory(env, demo === true, async (memory) => {
    const asked = (await prepare?.({ operands, options })) ?? { operands, options };
    const reply = await memory.perform({
      operation,
      operands: asked.operands,
      options: { ...task, ...asked.options },
      refresh: demo === true || !noRefresh,
      asText: !json,
    });
    if (options.follow) return follow(reply.value as AsyncIterable<TimelineEvent>, print);
    if (OPERATIONS[operation].isCounted) {
      const recall = { tool: name, asked: operands.join(" "), project: options.project, found: reply.found };
      await memory.logRecall({ via: "cli", ...recall });
    }
    return reply;
  });
}

async function follow(
  events: AsyncIterable<TimelineEvent>,
  print: Surroundings["print"],
): Promise<undefined> {
  let opening = `${RECALL_START} Following events. Ctrl-C ends it.\n`;
  for await (const value of events) {
    if (!print({ value, isLine: true, text: (display: Display) => opening + eventLine(value, display) }))
      break;
    opening = "";
  }
}
