// The one description of config.json. Its types, its checks, its defaults and its zod schema follow from it.
// It is plain data because every hook reads the file, and loading zod would take a third of a hook's time.

/** What a key may hold. `default` is its value when the file leaves it out. */
export type Setting = { default?: unknown; nullable?: boolean } & (
  | { type: "version" | "boolean" | "positive" | "count" | "name" | "names" | "folders" | "object" }
  | { type: "record"; values: Setting }
  | { type: "section"; keys: Readonly<Record<string, Setting>> }
);

export const SETTINGS = {
  /** The version of the file's format. */
  version: { type: "version" },
  /** Client folders by provider. A provider that is listed reads these only; `[]` turns it off. */
  sources: { type: "record", values: { type: "folders" }, default: {} },
  /** Paths of modules that each add a client. */
  adapters: { type: "names" },
  /** Globs for what is neither archived nor indexed. */
  exclude: {
    type: "section",
    keys: { directories: { type: "names", default: [] }, projects: { type: "names", default: [] } },
  },
  /** The project names that each alias stands for. */
  aliases: { type: "record", values: { type: "names" }, default: {} },
  /** Regular expressions to mask beside the built-in rules. */
  redaction: { type: "section", keys: { patterns: { type: "names", default: [] } } },
  /** Null keeps history for ever. */
  archive: { type: "section", keys: { maxAgeDays: { type: "positive", nullable: true, default: null } } },
  /** With `commands`, every shell command is an event. */
  events: {
    type: "section",
    keys: { commands: { type: "boolean", default: false }, commits: { type: "boolean", default: true } },
  },
  /** What an agent is told when a session starts. */
  sessionStart: {
    type: "section",
    keys: {
      recent: { type: "boolean", default: false },
      recentItems: { type: "count", default: 10 },
      recentHours: { type: "positive", default: 24 },
      focus: { type: "boolean", default: false },
      instructions: { type: "boolean", default: false },
      rules: { type: "boolean", default: false },
    },
  },
  /** The kinds of hint that an agent is given while it works. */
  recall: {
    type: "section",
    keys: {
      failures: { type: "boolean", default: false },
      rules: { type: "boolean", default: false },
      prompts: { type: "boolean", default: false },
      collisions: { type: "boolean", default: false },
    },
  },
  /** The user's own maneuvers: a regular expression for each name. */
  signals: { type: "record", values: { type: "name" }, default: {} },
  /** Checked by the wiki. */
  wiki: { type: "object", default: {} },
  /** Checked by the code that embeds. */
  embedder: { type: "object", nullable: true, default: null },
} as const satisfies Record<string, Setting>;

interface Values {
  version: 1;
  boolean: boolean;
  positive: number;
  count: number;
  name: string;
  names: string[];
  folders: string | string[];
  object: Record<string, unknown>;
}

type Given<S> =
  | (S extends { nullable: true } ? null : never)
  | (S extends { keys: infer Keys }
      ? { -readonly [Key in keyof Keys]?: Given<Keys[Key]> }
      : S extends { values: infer Value }
        ? Record<string, Given<Value>>
        : S extends { type: infer Type extends keyof Values }
          ? Values[Type]
          : never);

type Filled<Keys> = {
  -readonly [Key in keyof Keys]: Keys[Key] extends { keys: infer Inner }
    ? Filled<Inner>
    : Given<Keys[Key]> | (Keys[Key] extends { default: unknown } ? never : undefined);
};

/** The contents of `config.json`. Keys that this release does not know are kept. */
export type ConfigFile = Given<{ keys: typeof SETTINGS }> & Record<string, unknown>;

/** The user's settings, with defaults filled in and paths made absolute. */
export type Config = Omit<Filled<typeof SETTINGS>, "version" | "sources" | "adapters"> &
  Pick<ConfigFile, "version" | "adapters"> & { sources: Record<string, string[]>; [key: string]: unknown };

/** The value with the default of each key that it leaves out. */
export function withDefaults<Keys extends Readonly<Record<string, Setting>>>(
  keys: Keys,
  given: object = {},
): Filled<Keys> {
  const filled: Record<string, unknown> = { ...given };
  for (const [key, setting] of Object.entries(keys)) {
    if (setting.type === "section") filled[key] = withDefaults(setting.keys, Object(filled[key]));
    else if ("default" in setting) filled[key] ??= JSON.parse(JSON.stringify(setting.default));
  }
  return filled as Filled<Keys>;
}
