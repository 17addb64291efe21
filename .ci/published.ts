import { readdirSync, readFileSync } from "node:fs";

const packages = new URL("../packages/", import.meta.url);

/** The packages that go to npm. */
export const published = readdirSync(packages)
  .map((folder) => ({
    folder,
    manifest: JSON.parse(readFileSync(new URL(`${folder}/package.json`, packages), "utf8")),
  }))
  .filter(({ manifest }) => !manifest.private);
