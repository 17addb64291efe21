import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  fileToEdit,
  type ListedServer,
  listedServers,
  MCP_CLIENTS,
  type McpClient,
  type McpSettings,
  presentSettings,
  serverScript,
} from "@backtrail/adapters/mcp";
import { BacktrailError } from "@backtrail/schema";
import { dataDirectory, type Env, homeDirectory } from "@backtrail/schema/log";
import { NAME } from "../bundle/manifests.js";
import { markOf } from "../hooks/registered.js";
import { SettingsEditor } from "./settings-editor.js";
import { inTurn, type Outcome, type Target } from "./target.js";

/** What became of one set of settings. */
interface Step {
  file?: string;
  /** The file that has a server of the user's own. */
  own?: string;
  error?: string;
}

/** The clients that take only the MCP server, through an edit of their settings. */
export function mcpTargets(env: Env, isRemoving: boolean): Target[] {
  return Object.entries(MCP_CLIENTS).map(([client, about]) => {
    const present = presentSettings(about, env);
    const editor = new SettingsEditor(markOf(env, client));
    const isFound = present.length > 0 || (isRemoving && existsSync(markOf(env, client)));
    return {
      client,
      title: about.title,
      hasHooks: false,
      absence: isFound ? undefined : absenceOf(about, env),

      async install({ dryRun, variables }) {
        const steps = await eachOf(present, async (settings) => {
          const listed = await listedServers(about, settings.files);
          const own = listed.find(({ script }) => !script);
          if (own) return { own: own.file };
          const [earlier] = listed;
          const file = earlier?.file ?? fileToEdit(settings);
          const entry = entryFor(about, earlier, env, variables);
          const path = [...(earlier?.section ?? [about.section]), NAME];
          if (dryRun) return { file };
          if (isDeepStrictEqual(entry, earlier?.entry)) editor.adopt(file);
          else await editor.set(file, path, entry, earlier === undefined);
          return { file };
        });
        const outcome = outcomeOf(steps, dryRun ? "planned" : "installed");
        const todo = steps.flatMap(({ own }) =>
          own ? `To use this install's server instead, delete "${NAME}" from ${own}, and install again.` : [],
        );
        return { ...outcome, todo: outcome.files.length > 0 ? [about.activate, ...todo] : todo };
      },

      async uninstall(dryRun) {
        // The variables that say where the settings are may have changed since the install.
        const edited = editor.files();
        const files = new Set([...present.flatMap((settings) => settings.files), ...edited]);
        const steps = await eachOf([...files], async (file) => {
          const listed = await listedServers(about, [file]).catch((error) => {
            if (edited.includes(file)) throw error;
            return [];
          });
          const paths = listed.flatMap(({ script, section }) => (script ? [[...section, NAME]] : []));
          if (!dryRun) await editor.remove(file, paths);
          return paths.length > 0 ? { file } : { own: listed[0]?.file };
        });
        return outcomeOf(steps, dryRun ? "planned" : "removed");
      },
    };
  });
}

function absenceOf(about: McpClient, env: Env): string {
  const [{ sign }] = about.settings({ env, home: homeDirectory(env), platform: process.platform });
  const [program] = about.programs;
  return `there is no ${sign}${program ? `, and no ${program} on PATH` : ""}`;
}

/** A file that cannot be read or written stops no other. */
function eachOf<Item extends McpSettings | string>(
  items: readonly Item[],
  act: (item: Item) => Promise<Step>,
): Promise<Step[]> {
  return inTurn(items, (item) =>
    act(item).catch((error: Error) => {
      const file = typeof item === "string" ? item : fileToEdit(item);
      return {
        error:
          error instanceof BacktrailError
            ? `${error.message} It was left as it is. Correct it, and try again.`
            : `${file} cannot be edited (${error.message}). Check its permissions and the free space.`,
      };
    }),
  );
}

function outcomeOf(steps: readonly Step[], success: string): Outcome {
  const files = steps.flatMap(({ file }) => file ?? []);
  const error = steps.flatMap((step) => step.error ?? []).join("\n");
  const outcome = { commands: [], files, todo: [] };
  if (error) return { status: "failed", ...outcome, error };
  return { status: files.length === 0 && steps.some(({ own }) => own) ? "kept" : success, ...outcome };
}

/** What the user has changed in an earlier entry stays, such as its `--tools` or the path of their `node`. */
function entryFor(
  about: McpClient,
  earlier: ListedServer | undefined,
  env: Env,
  variables: readonly string[],
): Record<string, unknown> {
  const script = serverScript(env);
  // The full path of `node` would end with the next upgrade of Node. On Windows it is an .exe, and needs no shell.
  const { [about.environmentKey]: given, ...entry }: Record<string, unknown> = earlier
    ? JSON.parse(JSON.stringify(earlier.entry), (_, value) => (value === earlier.script ? script : value))
    : about.entry("node", [script, "mcp"]);
  const environment: Record<string, unknown> = { ...about.environment?.(variables), ...Object(given) };
  if (earlier?.script !== script) delete environment.BACKTRAIL_HOME;
  // An editor that is started from the desktop may not have the shell's variables.
  if (env.BACKTRAIL_HOME) environment.BACKTRAIL_HOME = dataDirectory(env);
  return Object.keys(environment).length > 0 ? { ...entry, [about.environmentKey]: environment } : entry;
}
