import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Home } from "@backtrail/testing/cli";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { expectHookLogs, expectLibraryTypes, expectLogLoadsNoZod } from "./library.js";
import {
  expectCliRecalls,
  expectLibraryRecalls,
  expectPluginRecalls,
  newUser,
  npm,
  npxEnv,
  root,
  run,
} from "./support.js";

const repository = new Home();
const url = `git+${pathToFileURL(repository.path)}`;

// A repository of the working tree, so that what is not committed yet is tried too.
beforeAll(async () => {
  const list = "git -c safe.directory=* ls-files -z --cached --others --exclude-standard".split(" ");
  for (const file of (await run(repository, list, { cwd: root })).split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), repository.at(file));
  }
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of ["init", "add --all", "commit --message=Copy"]) {
    await run(repository, [...git, ...args.split(" ")]);
  }
});
afterAll(() => repository.dispose());

function temporaryUser() {
  const home = newUser();
  onTestFinished(() => home.dispose());
  return home;
}

test("npm install from git gives the CLI with its page, and the library with its types and schema", async () => {
  const home = temporaryUser();
  await npm(home, ["install", `@backtrail/memory@${url}`]);
  await expectCliRecalls(home, [home.at("node_modules/.bin/backtrail")]);
  await expectLibraryRecalls(home);
  await expectLibraryTypes(home);
  await expectHookLogs(home);
  await expectLogLoadsNoZod(home);
  expect(existsSync(home.at("node_modules/@backtrail/memory/packages/cli/dist/page/index.html"))).toBe(true);
});

test("npm install --global from git gives a CLI that can write the plugin", async () => {
  const home = temporaryUser();
  await npm(home, ["install", "--global", "--install-links", "--prefix", home.at("global"), url]);
  await expectCliRecalls(home, [home.at("global/bin/backtrail")]);
  await expectPluginRecalls(home, home.at("global/bin/backtrail"));
  expect(existsSync(home.at("global/lib/node_modules/backtrail-monorepo/node_modules/typescript"))).toBe(
    false,
  );
});

test("npx from git runs the CLI", async () => {
  const home = temporaryUser();
  await expectCliRecalls(home, ["npx", "--yes", url], npxEnv(home));
});
