import * as z from "zod";
import { configSchema } from "./config/schema.js";
import { eventSchema } from "./events/envelope.js";
import { partSchema } from "./model/part.js";
import { sessionSchema, turnSchema } from "./model/session.js";
import { refSchema } from "./refs/schema.js";

/** What has a JSON Schema. Each is also the file `@backtrail/schema/json/<name>.json`. */
export type JsonSchemaName = "event" | "session" | "turn" | "part" | "ref" | "config";

/** Builds the JSON Schemas (draft 2020-12), for programs in other languages and for editors. */
export function jsonSchemas(): Record<JsonSchemaName, Record<string, unknown>> {
  // The schemas are converted as inputs, which allows the fields that a later release adds.
  const convert = (name: string, schema: z.core.$ZodType) => ({
    ...z.toJSONSchema(schema, { io: "input" }),
    title: `Backtrail ${name}`,
  });
  return {
    event: convert("event", eventSchema),
    session: convert("session", sessionSchema),
    turn: convert("turn", turnSchema),
    part: convert("part", partSchema),
    ref: convert("ref", refSchema),
    config: convert("config", configSchema),
  };
}
