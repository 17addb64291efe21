import type { Declared } from "@backtrail/schema/options";
import type { Core } from "../core/core.js";
import type { TaskOptions } from "../core/options/task.js";
import type { Settings } from "../core/settings.js";
import { type Display, type Emphasis, type Passage, recalled } from "../core/text/passage.js";
import type { View, Workspace } from "../core/workspace.js";

/** An argument that comes before the options. Unless it says otherwise, it is text that is not blank. */
export interface Operand {
  name: string;
  /** What a usage line shows in place of the name. */
  shown?: string;
  /** What the error for a wrong one says that it must be. */
  expected?: string;
  isOptional?: true;
  mayBeBlank?: true;
  /**
   * A command line joins all that is left into `words`, and into a `query` even what looks like a flag. A `list` is
   * one text or several. The operation itself checks `data`.
   */
  kind?: "words" | "query" | "list" | "data";
}

/** All that the library and its front ends know of one operation. */
export interface Operation<Operands extends unknown[] = unknown[], Options = object, Result = unknown> {
  /** Front ends refresh before one that `reads`, or that `extends` what is indexed. One that `reads` works on the demo too. One that `peeks` takes the index as it is. */
  effect: "reads" | "peeks" | "extends" | "writes";
  /** One line of help. An operation without it has no command. */
  summary?: string;
  examples?: readonly string[];
  operands?: readonly Operand[];
  /** Besides `onProgress` and `signal`, which every operation takes. */
  options?: Declared;
  /** Gives the function that does the work. It imports its module, so that no other operation pays for that. */
  load(): Promise<(core: Core, ...args: [...Operands, Options]) => Result | Promise<Result>>;
  /** The options to use when the result will be shown as text, which may need other data than JSON does. */
  forText?(options: Options): Options;
  /** The result, for a person or an agent. */
  text?(result: Result, display: Display, options: Options, operands: Operands): string;
  /** Default: the result's own `warnings`. */
  warnings?(result: Result): readonly string[];
  /** Whether the result tells of a fault, for which a command exits with 1. */
  hasFailed?(result: Result): boolean;
  /** How many things were found, for the usage log. Default: one. */
  found?(result: Result): number;
  /** What a front end's refresh takes in besides, because only this operation needs it. */
  afterRefresh?(core: Core, task: TaskOptions, options: Options): Promise<void>;
  /** Whether it is quick and leaves no trace, so that it may run beside the look for new history, and again if there is any. */
  mayRunEarly?(options: Options, settings: Settings): boolean;
  /** Its command is counted in the usage log. */
  isCounted?: true;
  /** A field of the result that is passed on as it is, since cleaning it would lose data. */
  verbatim?: string;
  /** A field of the result that holds text between recall markers of its own. */
  framed?: string;
}

/** A function's arguments, as its operands and its options. It need not take any options. */
type Split<Args extends unknown[]> = Args extends [...infer Operands, infer Last]
  ? [Last] extends [string | readonly string[] | undefined]
    ? [Args, TaskOptions]
    : [Operands, Last]
  : [[], TaskOptions];

type Handler<On, Args extends unknown[], Result> = (on: On, ...args: Args) => Result | Promise<Result>;

/** Declares an operation. Its types are those of the function that it loads. */
export function operation<Args extends unknown[], Result>(
  load: () => Promise<Handler<Core, Args, Result>>,
  rest: NoInfer<Omit<Operation<Split<Args>[0], Split<Args>[1], Result>, "load">>,
): Operation<Split<Args>[0], Split<Args>[1], Result> {
  return { ...rest, load: load as never };
}

/** The method of `Memory` for an operation. */
export type MethodOf<Declaration> =
  Declaration extends Operation<infer Operands, infer Options, infer Result>
    ? (
        ...args: undefined extends Operands[0]
          ? [...Partial<Operands>, options?: Options]
          : [...Operands, options?: Options]
      ) => Promise<Result>
    : never;

/** For work on the workspace, once there is an index to read. */
export function reading<Args extends unknown[], Result>(work: Handler<Workspace, Args, Result>) {
  return async (core: Core, ...args: Args): Promise<Result> => work(await core.readable(), ...args);
}

/** For work on one view of history. */
export function viewing<Args extends unknown[], Result>(work: (view: View, ...args: Args) => Result) {
  return reading((workspace, ...args: Args) => workspace.read((view) => work(view, ...args)));
}

/** For work that takes turns with this memory's other writes. */
export function inTurn<Args extends unknown[], Result>(work: Handler<Workspace, Args, Result>) {
  return (core: Core, ...args: Args): Promise<Result> =>
    core.inTurn(async () => work(core.workspace, ...args));
}

/** The text of a result that is one passage of history, or else the diagram that was asked for. */
export function passage<Result extends object>(write: (result: Result, style: Emphasis) => Passage) {
  return (result: Result, display: Display): string =>
    (result as { diagram?: string }).diagram ?? recalled(display, write(result, display.style));
}
