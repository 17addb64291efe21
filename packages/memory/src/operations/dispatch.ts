import { BacktrailError } from "@backtrail/schema";
import { checkOptions, invalidValue, usageError } from "@backtrail/schema/options";
import type { Core } from "../core/core.js";
import { type TaskOptions, taskOptions } from "../core/options/task.js";
import { quotableResult } from "../core/parts/text.js";
import type { RefreshResult } from "../core/refresh-schemas.js";
import { callerIdOf } from "../core/settings.js";
import type { Display } from "../core/text/passage.js";
import type { Workspace } from "../core/workspace.js";
import type { Operand, Operation } from "./operation.js";
import { OPERATIONS, type OperationName } from "./table.js";

/** One call of an operation, as a front end makes it. */
export interface Call {
  operation: OperationName;
  operands?: readonly unknown[];
  options?: object;
  /** Take in new history first, unless the operation only writes. */
  refresh?: boolean;
  /** The reply will be shown as text. */
  asText?: boolean;
}

/** What a front end needs to show a result. */
export interface Reply<Result = unknown> {
  /** What the operation's method returns. */
  value: Result;
  /** Those of the refresh, and then the operation's own. */
  warnings: string[];
  /** The result tells of a fault. */
  hasFailed: boolean;
  /** How many things were found. */
  found: number;
  text(display: Display): string;
}

const STALE: Readonly<Partial<Record<RefreshResult["status"], string>>> = {
  busy: "Another process is indexing, so the newest history may be missing.",
  readOnly: "The data folder is read-only here, so the newest history is missing.",
};

/** Makes the function through which every call passes. It checks, refreshes, repairs the index and cleans the result. */
export function dispatcherOf(core: Core): (call: Call) => Promise<Reply> {
  let repair: Promise<unknown> | undefined;

  return async ({ operation: name, operands: given = [], options: asked = {}, refresh, asText }) => {
    if (!Object.hasOwn(OPERATIONS, name)) throw usageError(`There is no operation ${name}.`);
    const operation = OPERATIONS[name] as Operation;
    const operands = (operation.operands ?? []).map((operand, at) =>
      checked(operand, operand.name === "project" ? projectNamed(given[at], asked) : given[at]),
    );
    checkOptions(name, { ...taskOptions, ...operation.options }, asked);
    const options = (asText && operation.forText?.(asked)) || asked;
    if (given.slice(operands.length).some((extra) => extra !== undefined))
      throw usageError(`${name} was given too many arguments. All of its options go in one object.`);
    const { onProgress, signal } = options as TaskOptions;
    // `maneuvers` also takes a name, such as `deploy`, as its `signal`. Only an object is an AbortSignal.
    const task = { onProgress, signal: typeof signal === "object" ? signal : undefined };

    const work = await operation.load();
    const attempt = async () => work(core, ...operands, options);
    let early: Promise<unknown> | undefined;
    const runEarly = async () => {
      if (!isWorthRunningEarly(core.workspace) || !operation.mayRunEarly?.(options, core.workspace.settings))
        return;
      early = attempt();
      await early.catch(() => {});
    };

    const warnings: string[] = [];
    const needsIndex = operation.effect === "reads" || operation.effect === "extends";
    if (refresh && needsIndex) {
      // A hook delivers the answer to an agent, and drops the warnings.
      const refreshed = await core.refreshBeside(runEarly, task, "deliver" in options ? undefined : "person");
      // A search says itself when it is stale.
      const stale = name === "search" ? undefined : STALE[refreshed.status];
      warnings.push(...refreshed.warnings, ...(stale ? [stale] : []));
      if (!STALE[refreshed.status]) await operation.afterRefresh?.(core, task, options);
      if (refreshed.status !== "fresh" || core.workspace.status !== "fresh") early = undefined;
    } else if (needsIndex && core.workspace.hasOutdatedIndex) {
      // The index may hold what is excluded now, so it is rebuilt before it answers.
      await core.write("quick", task);
    }

    const result = await (early ?? attempt()).catch(async (error: unknown) => {
      // A refresh repairs the damage that it meets, but reads little of the index.
      if (!(error instanceof BacktrailError) || error.code !== "index_damaged") throw error;
      repair ??= core.write("repair", task).finally(() => {
        repair = undefined;
      });
      await repair.catch(() => Promise.reject(task.signal?.reason ?? error));
      warnings.push("The index was damaged, and has been rebuilt.");
      return attempt();
    });

    const value = isStream(result) ? cleanedStream(result) : quotableResult(result, operation);
    const own = operation.warnings?.(value) ?? (value as { warnings?: string[] } | null)?.warnings ?? [];
    return {
      value,
      warnings: [...quotableResult(warnings), ...own],
      hasFailed: operation.hasFailed?.(value) ?? false,
      found: operation.found?.(value) ?? 1,
      text: (display) => operation.text?.(value, display, options, operands) ?? "",
    };
  };
}

/** An agent's call is itself new history, and an answer that is given while the status is stale would say so. */
function isWorthRunningEarly({ settings, status }: Workspace): boolean {
  return (
    callerIdOf(settings) === undefined && (status === null || status === "fresh" || status === "updated")
  );
}

/** A project may be given as the operand or as an option. */
function projectNamed(operand: unknown, options: unknown): unknown {
  const { project } = Object(options) as { project?: unknown };
  if (operand && project && operand !== project)
    throw usageError((named) => `Name the project once: as the argument, or with ${named("project")}.`);
  return operand || (project ?? operand);
}

function checked({ name, kind, expected, isOptional, mayBeBlank }: Operand, value: unknown): unknown {
  if (kind === "data" || (value === undefined && isOptional)) return value;
  for (const each of kind === "list" ? [value].flat() : [value]) {
    if (typeof each !== "string" || !(mayBeBlank || each.trim()))
      throw invalidValue(`The ${name}`, each, expected ?? (mayBeBlank ? "text" : "text that is not empty"));
  }
  return value;
}

function isStream(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}

async function* cleanedStream(stream: AsyncIterable<unknown>) {
  for await (const each of stream) yield quotableResult(each);
}
