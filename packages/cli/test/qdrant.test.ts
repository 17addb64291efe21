import { claude, json, printed, temporaryHome } from "@backtrail/testing/cli";
import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { startFakeQdrant } from "@backtrail/testing/fake-qdrant";
import { expect, onTestFinished, test } from "vitest";

test("the built program reaches Qdrant through the client that it bundles", async () => {
  const qdrant = await startFakeQdrant();
  onTestFinished(qdrant.stop);
  const embedder = { ...(await temporaryEmbedder()).config, qdrant: { url: qdrant.url } };
  const home = temporaryHome(claude("s1").prompt("Wash the car")).configure({ embedder });
  await printed(home, "embed");
  expect(qdrant.collections.size).toBe(1);
  expect(await json(home, "embed")).toMatchObject({ embedded: 0 });
});
