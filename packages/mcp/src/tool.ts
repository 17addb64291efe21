import type { Memory } from "@backtrail/memory";
import type * as z from "zod";
import type { Caller } from "./caller.js";

/** What a tool works with. */
export interface Call {
  /** It has taken in what is new, and leaves out the turns that the caller still has in view. */
  memory: Memory;
  caller: Caller;
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
}

/** What a tool answers. The server marks it as quoted history, and bounds it. */
export interface Answer {
  /** It may already stand between recall markers. */
  text: string;
  /** The text is the server's own, but for any part at its start that stands between recall markers. */
  isOwn?: true;
  /** How many things were found, for the usage log. */
  count: number;
  /** The server's own words, shown outside the quotation: what to call next, say. They hold no history. */
  hint?: string;
  /** Which part of a long text to send, from 1. Without it, a long text is cut. */
  page?: number;
}

/** One tool of the server. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  /** Tells a model when to call it. */
  description: string;
  /** Each argument, with `.describe()`. Any other argument is refused. */
  input: Shape;
  /** Whether it adds to what Backtrail keeps. Only calls that read count as recall. */
  writes?: true;
  /** A `BacktrailError` becomes an error reply with its message. */
  run(input: z.infer<z.ZodObject<Shape>>, call: Call): Promise<Answer>;
}

/** Gives `run` the types of the arguments. */
export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool as Tool;
}
