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

test("an install from git gets the CLI's dependencies", () => {
  const dependenciesOf = (...folder) => JSON.parse(read(...folder, "package.json")).dependencies;
  expect(dependenciesOf()).toEqual(dependenciesOf("packages", "cli"));
});
