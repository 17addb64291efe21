import * as z from "zod/mini";
import { type ConfigFile, SETTINGS, type Setting } from "./settings.js";

const name = z.string().check(z.minLength(1));
const SCHEMAS = {
  version: z.literal(1),
  boolean: z.boolean(),
  positive: z.number().check(z.positive()),
  count: z.int().check(z.positive()),
  name,
  names: z.array(name),
  folders: z.union([name, z.array(name)]),
  object: z.record(z.string(), z.unknown()),
};

function schemaOf(setting: Setting): z.ZodMiniType {
  if (setting.type === "section") return z.strictObject(shapeOf(setting.keys));
  const schema =
    setting.type === "record" ? z.record(z.string(), schemaOf(setting.values)) : SCHEMAS[setting.type];
  return setting.nullable ? z.nullable(schema) : schema;
}

function shapeOf(keys: Readonly<Record<string, Setting>>) {
  return Object.fromEntries(
    Object.entries(keys).map(([key, setting]) => [
      key,
      z.optional(schemaOf(setting)).register(z.globalRegistry, { description: setting.help }),
    ]),
  );
}

/** The contents of `config.json`. Every key is optional. */
export const configSchema = z.looseObject(shapeOf(SETTINGS)) as z.ZodMiniType<ConfigFile, ConfigFile>;
