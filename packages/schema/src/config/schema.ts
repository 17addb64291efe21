// The file itself is checked by shape.ts, which must change with this.
import * as z from "zod/mini";

const name = z.string().check(z.minLength(1));
const names = z.array(name);

/** The contents of `config.json`. Every key is optional. */
export const configSchema = z.looseObject({
  version: z.optional(z.literal(1)),
  sources: z.optional(z.record(z.string(), z.union([name, names]))),
  adapters: z.optional(names),
  exclude: z.optional(z.strictObject({ directories: z.optional(names), projects: z.optional(names) })),
  aliases: z.optional(z.record(z.string(), names)),
  redaction: z.optional(z.strictObject({ patterns: z.optional(names) })),
  archive: z.optional(z.strictObject({ maxAgeDays: z.optional(z.nullable(z.number().check(z.positive()))) })),
  events: z.optional(z.strictObject({ commands: z.optional(z.boolean()) })),
  sessionStart: z.optional(
    z.strictObject({
      recent: z.optional(z.boolean()),
      recentItems: z.optional(z.int().check(z.positive())),
      recentHours: z.optional(z.number().check(z.positive())),
      focus: z.optional(z.boolean()),
      instructions: z.optional(z.boolean()),
    }),
  ),
  signals: z.optional(z.record(z.string(), name)),
  wiki: z.optional(z.record(z.string(), z.unknown())),
  embedder: z.optional(z.nullable(z.record(z.string(), z.unknown()))),
});

/** What {@link configSchema} accepts. */
export type ConfigFile = z.infer<typeof configSchema>;
