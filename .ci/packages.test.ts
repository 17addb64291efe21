import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { published } from "./published.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), "utf8");

const changesets = readdirSync(join(root, ".changeset")).map((file) => read(".changeset", file));

describe.each(published)("$folder", ({ folder, manifest }) => {
  test("has a changelog, or a changeset that will start one", () => {
    const hasChangeset = changesets.some((text) => text.includes(`"${manifest.name}": `));
    expect(hasChangeset || existsSync(join(root, "packages", folder, "CHANGELOG.md"))).toBe(true);
  });
});

describe("an install from git", () => {
  const [fromGit, cli, memory] = [".", "packages/cli", "packages/memory"].map((folder) =>
    JSON.parse(read(folder, "package.json")),
  );

  test("gets the CLI's dependencies", () => {
    expect(fromGit.dependencies).toEqual(cli.dependencies);
  });

  test("has the entries of the package that it stands in for", () => {
    expect(Object.keys(fromGit.exports)).toEqual(Object.keys(memory.exports));
  });
});
