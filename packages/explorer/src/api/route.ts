import { BacktrailError, type Memory } from "@backtrail/memory";
import * as z from "zod";

/** One method of the memory, behind the parameters of a URL. */
export interface Route<Parameters, Result> {
  /** Also tells the page's compiler what it may send. */
  parameters: z.ZodType<Parameters>;
  /** @param sent - Each parameter with all of its values. */
  answer(memory: Memory, sent: Record<string, string[]>, signal?: AbortSignal): Promise<Result>;
}

const once = z
  .array(z.string())
  .length(1, "must be given once")
  .transform(([value = ""]) => value);

/** The forms that a parameter can have. The library judges the values. */
export const required = once;
export const text = once.optional();
export const list = z.array(z.string()).optional();
export const number = once
  .pipe(z.string().regex(/^\d+$/, "must be a whole number"))
  .transform(Number)
  .optional();
export const flag = once.pipe(z.stringbool("must be true or false")).optional();
export const oneOf = <const Value extends string>(...values: Value[]) =>
  once.pipe(z.enum(values, `must be one of ${values.join(", ")}`)).optional();

/** Only the parameters that are named here reach the library, so a request can never pass it a file to use. */
export function route<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  call: (memory: Memory, parameters: z.output<z.ZodObject<Shape>>, signal?: AbortSignal) => Promise<Result>,
): Route<z.output<z.ZodObject<Shape>>, Result> {
  const parameters = z.object(shape);
  return {
    parameters,
    async answer(memory, sent, signal) {
      const unknown = Object.keys(sent).find((name) => !Object.hasOwn(shape, name));
      if (unknown !== undefined) {
        const known = Object.keys(shape).join(", ") || "none";
        throw new BacktrailError(
          "invalid_argument",
          `There is no parameter ${unknown}. This route takes ${known}.`,
        );
      }
      const parsed = parameters.safeParse(sent);
      if (parsed.success) return call(memory, parsed.data, signal);
      const faults = parsed.error.issues.map(
        ({ path: [name], code, message }) =>
          `${String(name)} ${code === "invalid_type" ? "is missing" : message}.`,
      );
      throw new BacktrailError("invalid_argument", faults.join(" "));
    },
  };
}
