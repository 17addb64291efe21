import * as z from "zod";

/** Keeps the fields that later releases add, while its type lists only the known ones. */
const object = z.looseObject as unknown as typeof z.object;

/** What `install` and `uninstall` return. */
export const installResultSchema = object({
  /** Nothing was written or run. */
  dryRun: z.boolean(),
  /** The marketplace that the clients load the plugin from. */
  folder: z.string(),
  clients: z.array(
    object({
      /** Such as `claude` or `vscode`. */
      client: z.string(),
      title: z.string(),
      /**
       * `installed`, `removed`, `planned`, `failed`, `missing` when the client is not there, or `kept` when it has only a
       * server of the user's own by that name.
       */
      status: z.string(),
      /** The client's own commands that do it. */
      commands: z.array(z.array(z.string())),
      /** The settings that list the MCP server, in a client that has no plugin. */
      files: z.array(z.string()),
      /** What failed, and why. */
      error: z.string().optional(),
      /** What is left to the user in this client. */
      todo: z.array(z.string()),
    }),
  ),
  /** From `install`: the kinds of hint that are on, if a client that runs hooks was found. */
  hints: z.array(z.string()).optional(),
  /** What is left to the user in any case. */
  todo: z.array(z.string()),
});
/** What `install` and `uninstall` return. */
export type InstallResult = z.infer<typeof installResultSchema>;
