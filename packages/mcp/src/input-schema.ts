import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";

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
