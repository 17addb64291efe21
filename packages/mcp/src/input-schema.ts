import { describeOption } from "@backtrail/memory/operations";
import type { Option } from "@backtrail/schema/options";
import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";

/** One text or several. */
export const texts = z.union([z.string(), z.array(z.string())]);

/** The argument for an option. The library judges its value further. */
export function argumentOf(option: Option, most = 50): z.ZodType {
  const { kind, choices, least = 1 } = option;
  if (kind === "text" && choices)
    return z
      .enum(choices)
      .optional()
      .describe(describeOption({ ...option, choices: [] }));
  const numbers = least === 0 ? z.int().min(0) : z.int().min(least).max(most);
  const schema =
    kind === "switch" ? z.boolean() : kind === "number" ? numbers : kind === "list" ? texts : z.string();
  return schema.optional().describe(describeOption(option));
}

/** Checks a tool's arguments. Every session's model reads its JSON Schema, so that leaves out what says nothing. */
export function inputSchemaOf(shape: z.ZodRawShape): StandardSchemaWithJSON<Record<string, unknown>> {
  const schema = z.strictObject(shape);
  const describe = () => {
    // The dialect is the protocol's default.
    const { $schema: _, ...described } = z.toJSONSchema(schema, {
      io: "input",
      override({ jsonSchema }) {
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    return described;
  };
  return { "~standard": { ...schema["~standard"], jsonSchema: { input: describe, output: describe } } };
}
