import { join } from "node:path";
import { expect, test } from "vitest";
import { applicationData, claudeAdapter, editorUserFolders, rootsOf } from "../src/index.js";

test.each([
  ["linux", {}, join("h", ".config")],
  ["linux", { XDG_CONFIG_HOME: "x", APPDATA: "a" }, "x"],
  ["darwin", { XDG_CONFIG_HOME: "x" }, join("h", "Library", "Application Support")],
  ["win32", { XDG_CONFIG_HOME: "x", APPDATA: "a" }, "a"],
  ["win32", { APPDATA: "" }, join("h", "AppData", "Roaming")],
])("application data on %s with %o", (platform, env, folder) => {
  expect(applicationData({ env, home: "h", platform })).toBe(folder);
});

test("the editors' folders start with VS Code's, and take in its servers and, if asked, its forks", () => {
  const system = { env: { APPDATA: "a" }, home: "h", platform: "win32" };
  const folders = editorUserFolders(system);
  expect(folders[0]).toBe(join("a", "Code", "User"));
  expect(folders).toContain(join("h", ".vscode-server", "data", "User"));
  expect(folders).not.toContain(join("a", "Cursor", "User"));
  expect(editorUserFolders(system, { forks: true })).toContain(join("a", "Cursor", "User"));
});

test("a client's folders are its root and its other roots, each once", () => {
  const adapter = {
    ...claudeAdapter,
    root: () => "a",
    otherRoots: (_env, _home, platform) => [platform, "a"],
  };
  expect(rootsOf(adapter, {}, "h", "darwin")).toEqual(["a", "darwin"]);
  expect(rootsOf(claudeAdapter, {}, "h")).toEqual([join("h", ".claude")]);
});
