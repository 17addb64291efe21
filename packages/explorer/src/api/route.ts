import type { Memory, SessionInfo } from "@backtrail/memory";
import {
  OPERATIONS,
  type Operation,
  type OperationName,
  type Operations,
} from "@backtrail/memory/operations";
import { type Option, usageError } from "@backtrail/schema/options";
import * as z from "zod";

/** One operation of the memory, behind the parameters of a URL. */
export interface Route<Parameters, Result> {
  parameters: readonly string[];
  /** Never set. It tells the page's compiler what it may send. */
  type?: Parameters;
  /** @param sent - Each parameter with all of its values. */
  answer(memory: Memory, sent: Record<string, string[]>, signal?: AbortSignal): Promise<Result>;
}

type OptionsOf<Name extends OperationName> = Parameters<NonNullable<Operations[Name]["text"]>>[2];
type ResultOf<Name extends OperationName> = Name extends "sessions"
  ? SessionInfo[]
  : Awaited<ReturnType<Memory[Name]>>;
/** A URL holds a time as text, and a list as repeated parameters. */
type Sent<Value> = Date extends Value ? string : readonly string[] extends Value ? string[] : Value;
type ParametersOf<
  Name extends OperationName,
  Operand extends string,
  Offered extends keyof OptionsOf<Name>,
> = {
  [Key in Exclude<Operand, `${string}?`>]: string;
} & { [Key in Operand as Key extends `${infer Bare}?` ? Bare : never]?: string } & {
  [Key in Offered]?: Sent<OptionsOf<Name>[Key]>;
};

/**
 * Only the options that are named here reach the library, so a request can never pass it a file to use.
 *
 * @param operands - The parameters that hold the operation's operands. One that ends in `?` may be left out.
 * @param fixed - Options that the server itself sets.
 */
export function route<
  Name extends OperationName,
  Operand extends string = never,
  Offered extends keyof OptionsOf<Name> & string = never,
>(
  operation: Name,
  operands: readonly Operand[] = [],
  offered: readonly Offered[] = [],
  fixed?: OptionsOf<Name>,
): Route<ParametersOf<Name, Operand, Offered>, ResultOf<Name>> {
  const declared = OPERATIONS[operation] as Operation;
  const named = operands.map((name) => name.replace("?", ""));
  const parameters = [...named, ...offered];
  return {
    parameters,
    async answer(memory, sent, signal) {
      const unknown = Object.keys(sent).find((name) => !parameters.includes(name));
      if (unknown !== undefined)
        throw usageError(
          `There is no parameter ${unknown}. This route takes ${parameters.join(", ") || "none"}.`,
        );
      const missing = operands.find((name) => !name.endsWith("?") && !sent[name]);
      if (missing !== undefined) throw usageError(`${missing} is missing.`);
      const options = offered.map((name) => [name, valueIn(sent, name, declared.options?.[name]?.kind)]);
      const { value } = await memory.perform({
        operation,
        operands: named.map((name) => valueIn(sent, name)),
        options: { ...Object.fromEntries(options), ...fixed, signal },
      });
      return value as never;
    },
  };
}

/** Reads the form of a value. The library judges the value itself. */
function valueIn(sent: Record<string, string[]>, name: string, kind?: Option["kind"]): unknown {
  const values = sent[name];
  if (values === undefined || kind === "list") return values;
  const [value = ""] = values;
  const refusal = (rule: string) => usageError(`${name} must be ${rule}.`);
  if (values.length !== 1) throw refusal("given once");
  if (kind === "number" && !/^\d+$/.test(value)) throw refusal("a whole number");
  if (kind !== "switch") return kind === "number" ? Number(value) : value;
  const { data } = z.stringbool().safeParse(value);
  if (data === undefined) throw refusal("true or false");
  return data;
}
