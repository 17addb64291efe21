// What a program that depends on `@backtrail/memory` alone can count on, however that was installed.
import { join } from "node:path";
import type { Home } from "@backtrail/testing/cli";
import { expect } from "vitest";
import { npm, root, run } from "./support.js";

/** Each `@ts-expect-error` is itself an error where a type has turned into `any`. */
const TYPED_PROGRAM = `
import { openMemory, type SearchResult } from "@backtrail/memory";
import { OPERATIONS } from "@backtrail/memory/operations";
import { eventSchema } from "@backtrail/memory/schema";
import { appendEvent, readEvents } from "@backtrail/memory/schema/log";
import { searchResultSchema } from "@backtrail/memory/schemas";

const memory = await openMemory({ env: process.env });
const found: SearchResult = searchResultSchema.parse(await memory.search("lockfile", { limit: 3 }));
found.results[0].hits[0].ref satisfies string;
// @ts-expect-error
found.results[0].hits[0].ref satisfies number;
// @ts-expect-error
await memory.search("lockfile", { projct: "shop" });
// @ts-expect-error
(await memory.wikiQuery("why")).sources satisfies number;
// @ts-expect-error
OPERATIONS.serch;

await appendEvent({ type: "custom_deploy" }, { env: process.env });
// @ts-expect-error
eventSchema.parse({}).event_id satisfies number;
for await (const event of readEvents({ env: process.env })) {
  if (event.type === "tool_file_edit") event.files satisfies string[] | undefined;
  // @ts-expect-error
  event.event_id satisfies number;
}
`;

const PROGRAM_WITH_ZOD = `
import { defineEventType } from "@backtrail/memory/schema";
import * as z from "zod";

const deploy = defineEventType("custom_deploy", { version: z.string() });
deploy.create({ version: "1.2" }).version satisfies string;
// @ts-expect-error
deploy.create({ version: 1.2 });
`;

/** The types need no zod, and they accept the schemas of a zod that the user installs. */
export async function expectLibraryTypes(home: Home) {
  await npm(home, ["install", "@types/node@20"]);
  await expectCompiles(home, TYPED_PROGRAM);
  await npm(home, ["install", "zod@4"]);
  await expectCompiles(home, PROGRAM_WITH_ZOD);
}

/** Checks a program and all of the library's declarations, as Node and as a bundler resolve them. */
async function expectCompiles(home: Home, program: string) {
  home.write("typed.ts", program);
  const strict = "--strict --skipLibCheck false --target es2022 --lib es2022 --noEmit typed.ts";
  for (const [compiler, modules] of [
    ["typescript", "--module nodenext"],
    ["typescript-7", "--module preserve --moduleResolution bundler"],
  ]) {
    const tsc = join(root, "node_modules", compiler, "bin/tsc");
    await run(home, ["node", tsc, ...`${modules} ${strict}`.split(" ")]);
  }
}

/** A hook logs an event of a type of its own, and the library finds it. */
export async function expectHookLogs(home: Home) {
  home.write(
    "hook.js",
    `import { BacktrailError, openMemory } from "@backtrail/memory";
    import * as schema from "@backtrail/memory/schema";
    import { appendEvent } from "@backtrail/memory/schema/log";
    import * as z from "zod";
    const deploy = schema.defineEventType("custom_deploy", { version: z.string() });
    await appendEvent(deploy.create({ summary: "Shipped quokka", version: "1.2" }), { env: process.env });
    const memory = await openMemory();
    await memory.refresh();
    const [{ version }] = await memory.events({ type: "custom_deploy" });
    console.log(version, schema.BacktrailError === BacktrailError);
    await memory.close();`,
  );
  expect(await run(home, ["node", "hook.js"])).toBe("1.2 true\n");
}

/** zod takes most of the time that the other entries need to load, and it leaves a global behind. */
export async function expectLogLoadsNoZod(home: Home) {
  const loadsZod = (entry: string) => {
    const code = `await import("@backtrail/memory/${entry}"); console.log("__zod_globalRegistry" in globalThis)`;
    return run(home, ["node", "--input-type=module", "--eval", code]);
  };
  expect([await loadsZod("schema/log"), await loadsZod("schema")]).toEqual(["false\n", "true\n"]);
}
