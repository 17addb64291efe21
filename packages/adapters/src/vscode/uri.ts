import { objectOf, stringOf } from "../parsing/fields.js";

/** A URI's pieces, from its text or from the object that the client stores it as. */
export function uriOf(value: unknown): { scheme: string; authority: string; path: string } {
  const [, scheme, authority = "", path = ""] =
    /^([\w+.-]+):\/\/([^/]*)([^?#]*)/.exec(stringOf(value) ?? "") ?? [];
  if (scheme) return { scheme, authority: unescaped(authority), path: unescaped(path) };
  const field = (name: string) => stringOf(objectOf(value)[name]) ?? "";
  return { scheme: field("scheme"), authority: field("authority"), path: field("path") };
}

/** The path that a URI has on its own machine, which need not run this system. */
export function pathOf(value: unknown): string | undefined {
  const { scheme, authority, path } = uriOf(value);
  if (path === "") return undefined;
  if (/^\/[A-Za-z]:/.test(path)) return path.slice(1).replaceAll("/", "\\");
  return scheme === "file" && authority ? `//${authority}${path}`.replaceAll("/", "\\") : path;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
