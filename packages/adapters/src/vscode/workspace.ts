// A chat does not name its folder. The `workspace.json` beside its own folder does.

import { basename, dirname, join, resolve } from "node:path";
import type { ThreadFacts } from "@backtrail/schema";
import { checkoutsOf } from "../parsing/checkouts.js";
import { arrayOf, jsonOf, objectOf, stringOf } from "../parsing/fields.js";
import { settingsText } from "../parsing/settings.js";
import type { TranscriptRecord } from "../stream.js";
import type { Chat } from "./log.js";
import { pathOf, uriOf } from "./uri.js";

type Place = Pick<ThreadFacts, "cwd" | "repositoryRoot" | "remote">;

/** A string, or else a comment or a trailing comma. A library for this would slow the start of every command. */
const BEYOND_JSON = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\/|,(?=(?:\s|\/\/.*\n|\/\*[^*]*\*\/)*[\]}])/g;

/** Where the chat at `path` was held. Empty if neither its window nor the files that it used tell. */
export function placeOf(path: string, chat: Chat): Place {
  const { folder, file } = windowOf(path);
  const single = chat.state.workingDirectory ?? folder;
  if (single) return placeAt(single);
  const folders = foldersOf(file);
  const used = pathsUsedIn(chat);
  const holding = (each: string) => folders.find(({ cwd }) => isBelow(each, cwd ?? ""));
  const chosen = used.map(holding).find(Boolean) ?? folders[0];
  if (chosen) return chosen;
  // The list of folders is gone, or on another machine. One that was never saved lies in the client's own folder.
  const { cwd, ...rest } = placeAt(file);
  if (cwd && basename(cwd) !== "workspace.json") return { ...rest, cwd: cwd.replace(/[\\/][^\\/]*$/, "") };
  // Of several checkouts, any might be an excluded one, so none can stand for the rest.
  const [checkout, ...others] = checkoutsOf(used);
  return checkout && others.length === 0 ? { cwd: checkout } : {};
}

/** The folders of the window that the chat at `path` was held in, if it had several. Null if their list is out of reach. */
export function workspaceFolders(path: string): string[] | null {
  const { file } = windowOf(path);
  const folders = foldersOf(file).flatMap(({ cwd }) => cwd ?? []);
  return file && folders.length === 0 ? null : folders;
}

/** A window has one folder, or a file that lists several. */
function windowOf(path: string): { folder: unknown; file: unknown } {
  const { folder, workspace, configuration } = settingsIn(join(dirname(dirname(path)), "workspace.json"));
  return { folder, file: workspace ?? configuration };
}

function settingsIn(file: string): TranscriptRecord {
  return objectOf(jsonOf(settingsText(file).replace(BEYOND_JSON, "$1")));
}

function placeAt(uri: unknown): Place {
  const { scheme, authority, path } = uriOf(uri);
  const cwd = pathOf(uri);
  if (scheme === "vscode-vfs" && authority.startsWith("github"))
    return { cwd, remote: `https://github.com${path}` };
  // A container's address holds the folder on the host that it was made from, in hexadecimal.
  const host = Buffer.from(/^dev-container\+(\w+)/.exec(authority)?.[1] ?? "", "hex").toString();
  return { cwd, repositoryRoot: stringOf(host.startsWith("{") ? objectOf(jsonOf(host)).hostPath : host) };
}

/** The folders that a workspace file lists. */
function foldersOf(uri: unknown): Place[] {
  const file = uriOf(uri).scheme === "file" ? pathOf(uri) : undefined;
  if (!file) return [];
  const { folders } = settingsIn(file);
  return arrayOf(folders)
    .map(objectOf)
    .map((each) =>
      typeof each.path === "string" ? { cwd: resolve(dirname(file), each.path) } : placeAt(each.uri),
    )
    .filter(({ cwd }) => cwd);
}

/** The files that the chat changed, and then those that it looked at. */
function pathsUsedIn({ history }: Chat): string[] {
  const pieces = history.flatMap((each) =>
    "request" in each ? arrayOf(each.request.response).map(objectOf) : [],
  );
  const looked = ({ invocationMessage }: TranscriptRecord) =>
    Object.values(objectOf(objectOf(invocationMessage).uris));
  return [...pieces.map(({ uri }) => uri), ...pieces.flatMap(looked)].flatMap((uri) => pathOf(uri) ?? []);
}

function isBelow(path: string, folder: string): boolean {
  return path.toLowerCase().startsWith(folder.toLowerCase()) && /^[\\/]?$/.test(path.charAt(folder.length));
}
