import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@backtrail/schema/files";
import { type Env, homeDirectory } from "@backtrail/schema/log";
import { editorUserFolders, type UserSystem } from "../folders.js";

/** One set of a client's settings for all projects. Each edition of an editor has its own. */
export interface McpSettings {
  /** The files that the client merges. A server is added to the first that exists, or else to the first. */
  files: [string, ...string[]];
  /** A path that exists once the client has been used. */
  sign: string;
}

/** A client that takes Backtrail's MCP server in its settings, and has no plugin. */
export interface McpClient {
  /** As people write it. */
  title: string;
  /** One of these on PATH shows that the client is installed, even if it has never been used. */
  programs: readonly string[];
  settings(system: UserSystem): [McpSettings, ...McpSettings[]];
  /** The key of the object that lists the servers by name. */
  section: string;
  /** A key within that object under which the client takes servers too. */
  subsection?: string;
  /** The entry that starts a program, without its environment. */
  entry(command: string, args: string[]): Record<string, unknown>;
  /** The key of an entry's environment. */
  environmentKey: string;
  /** What that environment must hold in this client, given the names of the variables that hold Backtrail's API keys. */
  environment?(keyVariables: readonly string[]): Record<string, string>;
  /** What is left to the user once the server is listed. */
  activate: string;
}

/**
 * By the name of the provider.
 *
 * Three of these have a command that adds a server, and each damages the file. `gemini mcp add` writes the values of
 * variables such as `$TOKEN` into it, makes it readable to all and replaces a link. `code --add-mcp` drops comments.
 * `opencode mcp add` reformats the other servers. Only Gemini CLI has a command that removes one.
 */
export const MCP_CLIENTS: Readonly<Record<string, McpClient>> = {
  gemini: {
    title: "Gemini CLI",
    programs: ["gemini"],
    settings({ env, home }) {
      // Other programs of Google's use the folder too, so only the file is a sign.
      const file = join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json");
      return [{ files: [file], sign: file }];
    },
    section: "mcpServers",
    entry: (command, args) => ({ command, args }),
    environmentKey: "env",
    // It keeps variables that look secret from a server, unless the entry names them.
    environment: (keyVariables) => Object.fromEntries(keyVariables.map((name) => [name, `$${name}`])),
    activate: "Restart any session that is open. Gemini CLI starts servers only in folders that you trust.",
  },
  opencode: {
    title: "OpenCode",
    programs: ["opencode"],
    settings({ env, home }) {
      const usual = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
      const folder = env.OPENCODE_CONFIG_DIR || usual;
      return [{ files: [join(folder, "opencode.json"), join(folder, "opencode.jsonc")], sign: folder }];
    },
    // Version 2 writes `mcp.servers`, but only `mcp` is read by every version.
    section: "mcp",
    subsection: "servers",
    entry: (command, args) => ({ type: "local", command: [command, ...args] }),
    environmentKey: "environment",
    activate: "Restart OpenCode.",
  },
  cursor: {
    title: "Cursor",
    programs: ["cursor", "cursor-agent"],
    settings: ({ home }) => [{ files: [join(home, ".cursor", "mcp.json")], sign: join(home, ".cursor") }],
    section: "mcpServers",
    entry: (command, args) => ({ type: "stdio", command, args }),
    environmentKey: "env",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in. It starts the server in the home folder.
    environment: () => ({ BACKTRAIL_WORKSPACE: "${workspaceFolder}" }),
    activate: "Restart Cursor.",
  },
  vscode: {
    title: "VS Code",
    // `code` may be another editor's alias or, in WSL, the program of Windows, whose settings are elsewhere.
    programs: [],
    settings(system) {
      const [main, ...others] = editorUserFolders(system);
      const inFolder = (folder: string): McpSettings => ({ files: [join(folder, "mcp.json")], sign: folder });
      return [inFolder(main), ...others.map(inFolder)];
    },
    section: "servers",
    entry: (command, args) => ({ type: "stdio", command, args }),
    environmentKey: "env",
    activate: 'Run "MCP: List Servers" in the Command Palette, start backtrail, and trust it if asked.',
  },
};

/** npm installs a client as a `.cmd`. */
export const WINDOWS_PROGRAMS = [".com", ".exe", ".bat", ".cmd"];

/** The settings of each edition of a client that is on this machine. None if the client is not. */
export function presentSettings(client: McpClient, env: Env, platform = process.platform): McpSettings[] {
  const all = client.settings({ env, home: homeDirectory(env), platform });
  const used = all.filter(({ sign }) => existsSync(sign));
  if (used.length > 0) return used;
  return client.programs.some((name) => findProgram(name, env, WINDOWS_PROGRAMS)) ? [all[0]] : [];
}
