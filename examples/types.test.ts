import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const PAGES = [
  "README.md",
  ...readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
  ...readdirSync(join(root, "packages")).map((name) => `packages/${name}/README.md`),
].filter((page) => existsSync(join(root, page)));

/** Each `js` and `ts` block, by a file name that gives its page and line. */
function snippetsOf(page: string) {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(/^( *)```([jt]s)\n(.*?)^\1```/gms)].map((block) => [
    `${page.replaceAll("/", "-")}-${text.slice(0, block.index).split("\n").length}.m${block[2]}`,
    block[3],
  ]);
}

/** What the types promise beyond the snippets. An `@ts-expect-error` that meets no error is itself one. */
const CONTRACTS = `
import { openMemory } from "@backtrail/memory";
import { readEvents } from "@backtrail/schema/log";

const memory = await openMemory();
const opened = await memory.context("backtrail://abc/turn/0");
opened.userMessage satisfies string | null | undefined;
if ("contentBlocks" in opened) opened.turnIndex satisfies number;
if ("event" in opened && opened.event.type === "git_push") opened.event.command satisfies string | undefined;
// @ts-expect-error
await memory.search("lockfile", { projct: "shop" });

for (const event of await memory.events()) {
  if (event.type === "git_commit") event.diff_shape?.lines_added satisfies number | undefined;
  if (event.type === "milestone_session_wrapup") event.decisions satisfies string[] | undefined;
  if (event.type === "a_type_of_another_program") event.ref satisfies string;
  // @ts-expect-error
  if (event.type === "git_push") event.commit_hash satisfies string | undefined;
}
for await (const event of readEvents({ env: {} })) {
  if (event.type === "tool_file_edit") event.files satisfies string[] | undefined;
  // @ts-expect-error
  if (event.type === "custom_deploy") event.files satisfies string[] | undefined;
}
`;

test("the docs' snippets pass tsc --strict, and results and events have usable types", () => {
  const folder = temporaryFolder();
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const snippets = PAGES.flatMap(snippetsOf);
  expect(snippets.length).toBeGreaterThan(PAGES.length / 2);
  for (const [name, code] of [...snippets, ["contracts.mts", CONTRACTS]])
    writeFileSync(join(folder, name), code);
  const { compilerOptions } = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8"));
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({
      compilerOptions: { ...compilerOptions, checkJs: true, noUncheckedIndexedAccess: false },
    }),
  );

  const tsc = join(root, "node_modules/typescript-7/bin/tsc");
  const { stdout, status } = spawnSync(process.execPath, [tsc, "-p", "."], { cwd: folder, encoding: "utf8" });
  expect(stdout).toBe("");
  expect(status).toBe(0);
});
