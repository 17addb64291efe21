import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../src/index.js";

const corpus = fileURLToPath(new URL("../../../../shared/corpus", import.meta.url));

describe.skipIf(!existsSync(corpus))("real transcripts that hold no secret", () => {
  test("are left as they are", () => {
    const { redactJson } = createRedactor();
    const lines = readdirSync(corpus, { recursive: true })
      .filter((file) => file.endsWith(".jsonl"))
      .flatMap((file) => readFileSync(join(corpus, file), "utf8").split("\n"));
    expect(lines.length).toBeGreaterThan(1000);
    expect(lines.filter((line) => redactJson(line) !== line)).toEqual([]);
  });
});
