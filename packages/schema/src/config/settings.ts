// The one description of config.json. Its types, its checks, its defaults, its zod schema and the
// manual's list of keys follow from it.
// It is plain data because every hook reads the file, and loading zod would take a third of a hook's time.

/** What a key may hold. `default` is its value when the file leaves it out, and `help` says what it does. */
export type Setting = { default?: unknown; nullable?: boolean; help?: string } & (
  | { type: "version" | "boolean" | "positive" | "count" | "name" | "names" | "folders" | "object" }
  | { type: "record"; values: Setting }
  | { type: "section"; keys: Readonly<Record<string, Setting>> }
);

export const SETTINGS = {
  version: { type: "version", help: "The version of this file's format, which is 1" },
  sources: {
    type: "record",
    values: { type: "folders" },
    default: {},
    help: "The folder or folders to read for a client, in place of its usual one",
  },
  adapters: { type: "names", help: "Paths of modules that each add a client" },
  exclude: {
    type: "section",
    keys: {
      directories: { type: "names", default: [], help: "Globs for directories whose sessions are left out" },
      projects: {
        type: "names",
        default: [],
        help: "Globs for projects to leave out, by name, id, alias, remote URL, owner/name or folder",
      },
      unknown: {
        type: "boolean",
        default: true,
        help: "With any exclusion, also leave out history whose folder is unknown",
      },
    },
  },
  aliases: {
    type: "record",
    values: { type: "names" },
    default: {},
    help: "The project names or ids that this alias stands for",
  },
  redaction: {
    type: "section",
    keys: {
      patterns: {
        type: "names",
        default: [],
        help: "Regular expressions for more secrets to mask. A leading (?i) ignores case",
      },
    },
  },
  archive: {
    type: "section",
    keys: {
      maxAgeDays: {
        type: "positive",
        nullable: true,
        default: null,
        help: "Delete sessions after this many days without a message",
      },
    },
  },
  events: {
    type: "section",
    keys: {
      commands: { type: "boolean", default: false, help: "Record every shell command as an event" },
      commits: { type: "boolean", default: true, help: "Collect your own commits from your repositories" },
    },
  },
  sessionStart: {
    type: "section",
    keys: {
      recent: { type: "boolean", default: false, help: "Tell a new session about recent work" },
      recentItems: { type: "count", default: 10, help: "The most items of recent work" },
      recentHours: { type: "positive", default: 24, help: "How many hours count as recent" },
      focus: { type: "boolean", default: false, help: "Tell a new session where work stopped" },
      instructions: { type: "boolean", default: false, help: "Repeat your instructions after a compaction" },
      rules: { type: "boolean", default: false, help: "Tell a new session your rules and decisions" },
    },
  },
  recall: {
    type: "section",
    keys: {
      failures: {
        type: "boolean",
        default: false,
        help: "When a command fails, show the agent an earlier fix",
      },
      rules: { type: "boolean", default: false, help: "Show the agent a rule that bears on its next step" },
      prompts: {
        type: "boolean",
        default: false,
        help: "Show the agent a decision or fix that matches your prompt",
      },
      collisions: {
        type: "boolean",
        default: false,
        help: "Warn the agent when another live session has changed the same file",
      },
    },
  },
  signals: {
    type: "record",
    values: { type: "name" },
    default: {},
    help: "A regular expression for commands that backtrail maneuvers should list under this name",
  },
  // The wiki and the code that embeds check their own settings.
  wiki: { type: "object", default: {}, help: "The wiki's folder, sources and scope" },
  embedder: {
    type: "object",
    nullable: true,
    default: null,
    help: "The model and vector store for searching by meaning",
  },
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
