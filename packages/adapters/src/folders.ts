import { join, sep } from "node:path";
import type { TranscriptAdapter } from "./contract.js";

/** What a client's folders depend on. */
export interface UserSystem {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  /** As `process.platform` names it. */
  platform: string;
}

/** Every folder in which a client may keep history, its main one first. They need not exist. */
export function rootsOf(
  adapter: TranscriptAdapter,
  env: UserSystem["env"],
  home: string,
  platform: string = process.platform,
): string[] {
  const others = adapter.otherRoots?.(env, home, platform) ?? [];
  return [...new Set([adapter.root(env, home, platform), ...others])];
}

/** Where desktop applications keep their data, each in a folder of its own name. */
export function applicationData({ env, home, platform }: UserSystem): string {
  if (platform === "win32") return env.APPDATA || join(home, "AppData", "Roaming");
  if (platform === "darwin") return join(home, "Library", "Application Support");
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

/** Each editor's folder of application data, and that of its server on a remote machine, in WSL or in a container. */
const VS_CODE = [
  ["Code", ".vscode-server"],
  ["Code - Insiders", ".vscode-server-insiders"],
  ["VSCodium", ".vscodium-server"],
] as const;
const FORKS = [
  ["Cursor", ".cursor-server"],
  ["Windsurf", ".windsurf-server"],
] as const;

/**
 * The `User` folders of VS Code and its variants, which hold `globalStorage` and `workspaceStorage`. The first is that
 * of VS Code itself.
 *
 * @param options - `forks` adds the editors that run VS Code's extensions but not its chat.
 */
export function editorUserFolders(
  system: UserSystem,
  options: { forks?: boolean } = {},
): [string, ...string[]] {
  const { env, home } = system;
  const editors = options.forks ? [...VS_CODE, ...FORKS] : VS_CODE;
  // Every command lists these, and `join` is slow until it has been optimised.
  const [data, top] = [join(applicationData(system), sep), join(home, sep)];
  const [main = "", ...others] = [
    ...editors.map(([name]) => data + name),
    ...editors.map(([, server]) => `${top}${server}${sep}data`),
    join(env.XDG_DATA_HOME || `${top}.local/share`, "code-server"),
  ].map((folder) => `${folder}${sep}User`);
  return [main, ...others];
}

/** The folder in a variable, for a client that expands a leading `~` itself. Undefined if the variable is not set. */
export function namedFolder(value: string | undefined, home: string): string | undefined {
  return value && /^~(?:$|[\\/])/.test(value)
    ? join(home, ...value.slice(1).split(/[\\/]/))
    : value || undefined;
}
