import { existsSync, readdirSync, readFileSync } from "node:fs";
import { BacktrailError, providerNames } from "@backtrail/memory";
import { getMimeType } from "hono/utils/mime";

interface PageFile {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** The whole built page by URL path. It is read at the start, so that no request ever leads to the disk. */
export async function loadPage(folder: URL): Promise<Map<string, PageFile>> {
  if (!existsSync(new URL("index.html", folder)))
    throw new BacktrailError(
      "page_missing",
      "The Explorer's page is missing from this build. Install Backtrail again.",
    );
  const read = (name: string, caching: string): PageFile => ({
    body: readFileSync(new URL(name, folder)),
    headers: { "Content-Type": getMimeType(name) ?? "application/octet-stream", "Cache-Control": caching },
  });
  const start = read("index.html", "no-store");
  const names = JSON.stringify(await providerNames()).replaceAll('"', "&quot;");
  const html = String(start.body).replace(
    "<title>",
    `<meta name="backtrail-providers" content="${names}" /><title>`,
  );
  const files = new Map<string, PageFile>([["/", { ...start, body: Buffer.from(html) }]]);
  // Their names hold a hash of their content.
  for (const name of readdirSync(new URL("assets", folder)))
    files.set(`/assets/${name}`, read(`assets/${name}`, "max-age=31536000, immutable"));
  return files;
}
