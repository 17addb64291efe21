import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { describe, expect, test } from "vitest";
import { published } from "../published.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** What a development dependency's command prints. It must succeed. */
function outputOf(script, args) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(root, "node_modules", script), ...args],
    {
      cwd: root,
      env: { ...process.env, npm_config_ignore_scripts: "true", npm_config_update_notifier: "false" },
      encoding: "utf8",
    },
  );
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

describe.each(published)("$folder", ({ folder, manifest }) => {
  test("passes publint", async () => {
    const { messages, pkg } = await publint({ pkgDir: join(root, "packages", folder), level: "warning" });
    expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([]);
  });

  test("passes attw", () => {
    const flags = ["--profile", "esm-only", "--no-definitely-typed"];
    const report = outputOf("@arethetypeswrong/cli/dist/index.js", [
      "--pack",
      join("packages", folder),
      ...flags,
    ]);
    // attw also passes a package that has no types at all, as the CLI should.
    expect(report.includes("does not contain types")).toBe(!manifest.exports);
  });
});

test("the API reference builds without warnings", () => {
  outputOf("typedoc/bin/typedoc", ["--emit", "none"]);
});
