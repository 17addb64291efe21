import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { cosine } from "@backtrail/testing/concepts";
import { temporaryFolder, temporaryServer } from "@backtrail/testing/temporary";
import { writeTinyOnnxModel } from "@backtrail/testing/tiny-onnx";
import { describe, expect, test } from "vitest";
import { createTransformersEmbedder } from "../src/index.js";

const installDir = process.env.BACKTRAIL_TEST_TRANSFORMERS;

test("says how to install Transformers.js when it is missing", async () => {
  const embedder = createTransformersEmbedder({ model: temporaryFolder(), installDir: temporaryFolder() });
  await expect(embedder.embedQuery("car")).rejects.toMatchObject({
    code: "embedder_not_installed",
    message: expect.stringContaining("npm install @huggingface/transformers"),
  });
});

describe.skipIf(!installDir)("with Transformers.js", () => {
  function tiny(options = {}) {
    const model = temporaryFolder();
    writeTinyOnnxModel(model);
    return { model, embedder: createTransformersEmbedder({ model, installDir, ...options }) };
  }

  test("puts synonyms together, across padded batches", async () => {
    const { embedder } = tiny({ batchSize: 2 });
    const query = await embedder.embedQuery("Which automobile?");
    const documents = await embedder.embedDocuments(["bug", "it is the car", ""]);
    expect(documents.map((vector) => cosine(query, vector).toFixed(1))).toEqual(["0.5", "1.0", "0.7"]);
  });

  test("embeds the start of a text that is too long", async () => {
    const [long, start] = await tiny().embedder.embedDocuments([`car ${"x ".repeat(100)}bug`, "car"]);
    expect(cosine(long, start)).toBeCloseTo(1);
  });

  test("pools as it is told, under another id", async () => {
    const { embedder, model } = tiny({ pooling: "cls" });
    const [car, bug] = await embedder.embedDocuments(["car", "bug"]);
    expect(cosine(car, bug)).toBeCloseTo(1);
    expect(embedder.id).not.toBe(createTransformersEmbedder({ model }).id);
  });

  test("explains a broken model, and loads it once it is mended", async () => {
    const { embedder, model } = tiny();
    writeFileSync(join(model, "onnx", "model.onnx"), "not a model");
    await expect(embedder.embedQuery("car")).rejects.toMatchObject({
      code: "embedder_failed",
      message: expect.stringContaining(model),
    });
    const { dimensions } = writeTinyOnnxModel(model);
    expect(await embedder.embedQuery("car")).toHaveLength(dimensions);
  });

  test("explains a folder that holds no model", async () => {
    await expect(
      createTransformersEmbedder({ model: temporaryFolder(), installDir }).embedQuery("car"),
    ).rejects.toThrow(/no config.json/);
  });

  test("downloads a model by name into the cache, from a hub on loopback", async () => {
    const { model } = tiny();
    const hub = await temporaryServer(({ path }) => {
      const file = join(model, path.replace("/tests/tiny/resolve/main/", ""));
      return existsSync(file)
        ? { body: readFileSync(file), headers: { "content-length": readFileSync(file).length } }
        : { status: 404, body: "" };
    });
    createRequire(join(installDir, "package.json"))("@huggingface/transformers").env.remoteHost = hub.url;
    const cacheDir = temporaryFolder();
    const embedder = createTransformersEmbedder({ model: "tests/tiny", installDir, cacheDir });
    expect(cosine(await embedder.embedQuery("car"), await embedder.embedQuery("automobile"))).toBeCloseTo(1);
    expect(existsSync(join(cacheDir, "tests/tiny/onnx/model.onnx"))).toBe(true);
  });
});
