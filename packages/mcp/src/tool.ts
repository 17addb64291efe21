import { BacktrailError, type Memory } from "@backtrail/memory";
import {
  type Display,
  OPERATIONS,
  type Operation,
  type OperationName,
  offeredOptions,
  PLAIN,
  type Reply,
} from "@backtrail/memory/operations";
import type { Option } from "@backtrail/schema/options";
import type * as z from "zod";
import type { Caller } from "./caller.js";
import { argumentOf, manyTexts } from "./input-schema.js";

/** What a tool works with. */
export interface ToolContext {
  /** A refreshed memory, whose searches leave out the turns that the caller can still see. */
  memory: Memory;
  caller: Caller;
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
}

/** What a tool answers. The server bounds it. */
export interface ToolAnswer {
  /** History in it stands between recall markers. */
  text: string;
  /** How many things were found, for the usage log. */
  count: number;
  /** Warnings can quote history, so they are shown between the recall markers too. */
  warnings?: readonly string[];
  /** The server's own words, shown outside the quotation: what to call next, say. They hold no history. */
  hint?: string;
  /** Which part of a long text to send, from 1. Without it, a long text is cut. */
  page?: number;
}

export type Input = Record<string, unknown>;

/** One tool of the server. */
export interface Tool {
  name: string;
  /** Tells a model when to call it. Every session reads it, so it is short. */
  description: string;
  /** Its arguments. Any other is refused. */
  input: z.ZodRawShape;
  /** Words for the few arguments that a model would misuse if it had only their names. */
  help?: Readonly<Record<string, string>>;
  /** Whether it adds to what Backtrail keeps. Only calls that read count as recall. */
  writes?: true;
  /** A `BacktrailError` becomes an error reply with its message. */
  run(input: Input, call: ToolContext): Promise<ToolAnswer>;
}

/** How an operation is offered to a model. */
interface ToolDeclaration<Result> extends Omit<Tool, "input" | "run"> {
  /** The argument that holds the operand. */
  operand?: [name: string, schema: z.ZodType];
  /** Options that are not offered. Every session's model reads the list of tools, so it is kept short. */
  without?: readonly string[];
  /** Arguments whose names are not those of their options. */
  renamed?: Readonly<Record<string, string>>;
  /** The largest number that an argument takes, which keeps a reply bounded. */
  most?: number;
  /** Arguments that are no options, or that replace one. `page` pages the text, and `prepare` removes any other. */
  input?: z.ZodRawShape;
  /** Completes the options, as with the caller's folder. */
  prepare?(options: Input, call: ToolContext): Promise<Input>;
  hint?(result: Result, found: number): string | undefined;
  /** For a tool that is more than one call. */
  answer?(
    perform: (options?: Input) => Promise<ToolAnswer>,
    input: Input,
    call: ToolContext,
  ): Promise<ToolAnswer>;
}

const rewordings = manyTexts.optional().describe("The same question in other words");

type ResultOf<Name extends OperationName> = Parameters<NonNullable<(typeof OPERATIONS)[Name]["found"]>>[0];

/** The tool for an operation. Its arguments are the operation's options, and its text is the operation's. */
export function toolOf<Name extends OperationName>(
  operation: Name,
  offer: ToolDeclaration<ResultOf<Name>>,
): Tool {
  const { operand, without = [], renamed = {}, most, prepare, hint, answer } = offer;
  const options = offeredOptions(OPERATIONS[operation] as Operation).filter(
    ([name]) => !without.includes(name) && name !== operand?.[0],
  );
  const argumentName = (option: string) =>
    Object.keys(renamed).find((name) => renamed[name] === option) ?? option;
  return {
    ...offer,
    help: { also: "Rewordings", ...offer.help },
    input: {
      ...(operand && { [operand[0]]: operand[1] }),
      ...Object.fromEntries(options.map(([name, option]) => [argumentName(name), argumentOf(option, most)])),
      ...(options.some(([name]) => name === "also") && { also: rewordings }),
      ...offer.input,
    },
    async run(input, call) {
      const isPaged = offer.input?.page !== undefined;
      const entries = Object.entries(input).filter(
        ([name]) => name !== operand?.[0] && !(isPaged && name === "page"),
      );
      const given = Object.fromEntries(entries.map(([name, value]) => [renamed[name] ?? name, value]));
      const asked = (await prepare?.(given, call)) ?? given;
      async function perform(more?: Input): Promise<ToolAnswer> {
        const operands = operand ? [input[operand[0]]] : [];
        const { value, ...answered } = await performed(call, operation, operands, { ...asked, ...more });
        const page = isPaged ? ((input.page as number | undefined) ?? 1) : undefined;
        return { ...answered, page, hint: hint?.(value as ResultOf<Name>, answered.count) };
      }
      return (answer ? answer(perform, input, call) : perform()).catch((error: unknown) => {
        throw error instanceof BacktrailError
          ? new BacktrailError(error.code, error.messageWith(argumentName))
          : error;
      });
    },
  };
}

/** Performs an operation, and writes its result for a model. */
export async function performed(
  { memory, caller, signal }: ToolContext,
  operation: OperationName,
  operands: unknown[],
  options: Input = {},
): Promise<ToolAnswer & Pick<Reply, "value">> {
  const declared: Partial<Record<string, Option>> = (OPERATIONS[operation] as Operation).options ?? {};
  const display: Display = {
    style: PLAIN,
    columns: Infinity,
    option: (name) => (declared[name]?.kind === "switch" ? `${name}: true` : name),
    caller: caller.sessionId,
  };
  const { value, warnings, found, text } = await memory.perform({
    operation,
    operands,
    options: { signal, ...options },
    asText: true,
  });
  return { value, warnings, count: found, text: text(display) };
}
