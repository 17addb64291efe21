import { describeOption } from "@backtrail/memory/operations";
import { closestName, type Option } from "@backtrail/schema/options";
import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";

/** One text or several. It is listed as one, which is what a filter mostly takes. */
const texts = z.union([z.string(), z.array(z.string())]);
/** The same, listed as several. */
export const manyTexts = z.union([z.array(z.string()), z.string()]);

/** The argument for an option. The library judges its value further. */
export function argumentOf(option: Option, most = 50): z.ZodType {
  const { kind, choices, least = 1 } = option;
  const numbers = least === 0 ? z.int().min(0) : z.int().min(least).max(most);
  const words = kind === "list" ? texts : choices ? z.enum(choices) : z.string();
  const schema = kind === "switch" ? z.boolean() : kind === "number" ? numbers : words;
  return schema.optional().describe(describeOption(option));
}

/**
 * Checks a tool's arguments. Every session's model reads the JSON Schema, so that gives each argument only a type,
 * and words where `help` has some. The rest of what there is to know comes with a refusal.
 */
export function inputSchemaOf(
  shape: z.ZodRawShape,
  help: Readonly<Record<string, string>> = {},
): StandardSchemaWithJSON<Record<string, unknown>> {
  const schema = z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? unknownArguments(issue.keys, shape) : undefined),
  });
  const describe = () => {
    const { properties = {}, required } = z.toJSONSchema(schema, { io: "input" });
    const listed = Object.entries(properties).map(([name, property]) => [
      name,
      { ...typeOf(property as z.core.JSONSchema.JSONSchema), description: help[name] },
    ]);
    return { type: "object", properties: Object.fromEntries(listed), required, additionalProperties: false };
  };
  return { "~standard": { ...schema["~standard"], jsonSchema: { input: describe, output: describe } } };
}

/** Of alternatives, the first stands for all. */
function typeOf(schema: z.core.JSONSchema.JSONSchema): object {
  const { type, items, enum: choices } = schema.anyOf?.[0] ?? schema;
  return { type, enum: choices, items: items && typeOf(items as z.core.JSONSchema.JSONSchema) };
}

function unknownArguments(given: readonly string[], shape: z.ZodRawShape): string {
  const refusals = given.map((name) => {
    const nearest = closestName(name, Object.keys(shape));
    return `There is no argument ${JSON.stringify(name)}.${nearest ? ` Did you mean ${nearest}?` : ""}`;
  });
  const valid = Object.entries(shape).map(([name, argument]) =>
    [name, z.globalRegistry.get(argument)?.description].filter(Boolean).join(": "),
  );
  return [`${refusals.join(" ")} The arguments are:`, ...valid].join("\n");
}
