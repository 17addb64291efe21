import { after, type SimpleCommand, simpleCommands } from "../shell/script.js";
import { absolutePath, isElsewhere } from "./paths.js";
import type { CommandStep } from "./steps.js";

/** The options that make a program work in another folder. */
const FOLDER_OPTION =
  /^(?:(?:git|make|pnpm|go|mise|cargo|just|uv|npm|yarn|bun|terraform|tofu) (?:\S+ )*?)(?:-C|--(?:prefix|cwd|dir|directory|cd|manifest-path)|-chdir)[ =](\S+)/;
/** After its subcommand, git's `-C` means other things. */
const GIT_SUBCOMMAND = /^git (?!-)/;
const MAY_MOVE = /\b(?:cd|pushd)\s|\s-(?:C|-?[a-z-]*(?:prefix|cwd|dir|cd|path))/;
/** A script's reader leaves `~` to the shell, so it goes through as a folder's name. */
const HOME = /(?<=[\s=])(?:~|\$HOME)(?=\/)|(?<=\s")\$HOME(?=\/)/g;

/**
 * Splits what a command ran into the calls within the session's project and those in another one, by its working
 * directory, its `cd`s and options such as `git -C`. Null when it ran nothing elsewhere.
 */
export function callsByProject(
  { command, calls, directory }: Pick<CommandStep, "command" | "calls" | "directory">,
  { cwd, root }: { cwd: string; root: string },
): { own: string[]; elsewhere: string[] } | null {
  const script = calls ?? command;
  if (directory === cwd && !MAY_MOVE.test(script)) return null;
  const found = { own: [] as string[], elsewhere: [] as string[] };
  const known = new Map<string, boolean>();
  for (const call of simpleCommands(script.replace(HOME, "/~"))) {
    const folder = absolutePath((folderOf(call) || ".").replace(/^\/~/, "~"), directory);
    if (!known.has(folder)) known.set(folder, isElsewhere(folder, cwd, root || cwd));
    found[known.get(folder) ? "elsewhere" : "own"].push(call.written.join(" ").replaceAll("/~/", "~/"));
  }
  return found.elsewhere.length > 0 ? found : null;
}

function folderOf({ program, words, directory }: SimpleCommand): string | null {
  const line = [program, ...words].join(" ");
  const named = GIT_SUBCOMMAND.test(line) ? undefined : FOLDER_OPTION.exec(line)?.[1];
  return named ? after(directory, named.replace(/\/?Cargo\.toml$/, "") || ".") : directory;
}
