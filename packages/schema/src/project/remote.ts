/** `host/path` for a network remote in any of git's spellings. Null for a local path, which names no project. */
export function normalizeRemote(remote: string): string | null {
  const url = remote.trim();
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(url)?.[0];
  if (scheme?.toLowerCase() === "file://") return null;
  const match = scheme
    ? /^(?:.*@)?(\[[^\]]+\]|[^/:@]+)(?::\d*)?\/([^?#]+)/.exec(url.slice(scheme.length))
    : /^(?:[^/]*@)?([^/\\:@]{2,}):(.+)/.exec(url);
  const [, host, path] = match ?? [];
  if (!host || !path) return null;
  const segments = path.split("/").filter(Boolean);
  return [host.toLowerCase(), ...segments].join("/").replace(/\/?\.git$/, "");
}
