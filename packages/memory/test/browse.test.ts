import { memoryOf } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { imagesSchema, locatedSchema, outlineSchema, suggestionsSchema } from "../src/schemas.js";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const image = (data: string) => ({
  type: "image",
  source: { type: "base64", media_type: "image/png", data },
});

test("an outline lists turns with their marks, and sub-agents with their tokens", async () => {
  const parent = claude("parent").turn("First question");
  const fork = parent.fork("fork").compact("So far").turn("Second question");
  const memory = await memoryOf(parent, fork, fork.agent("helper").turn("Look around"));
  const outline = outlineSchema.parse(await memory.outline("fork"));
  expect(outline).toMatchObject({
    location: null,
    agents: [{ agentId: "helper", tokens: { input: 100, output: 10 } }],
  });
  expect(outline.turns[0]).toMatchObject({
    turnIndex: 0,
    prompt: "First question",
    inherited: true,
    compacted: false,
  });
  expect(outline.turns.at(-1)).toMatchObject({ prompt: "Second question", inherited: false });
  expect(outline.turns.filter((turn) => turn.compacted)).toHaveLength(1);
  expect(await memory.outline("backtrail://fork/agent/helper")).toMatchObject({
    agentId: "helper",
    turns: [{ turnIndex: 0 }],
  });
});

test("an outline finds the place of an anchor, whatever turn the ref names", async () => {
  const session = claude("s").turn("One").prompt("Two").thinking("Hmm");
  const memory = await memoryOf(session);
  for (const target of [
    `backtrail://s/turn/0/thinking#${session.head}`,
    `claude-history://session/%2Fx%2Fs.jsonl?uuid=${session.head}`,
  ])
    expect((await memory.outline(target)).location).toBe("turn/1/thinking");
});

test("a text is located as it reads, in a thread's turns and in its sub-agents", async () => {
  const main = claude("main")
    .turn("Start", "Set **max**\n`retries` first.")
    .turn("Retries at max?")
    .prompt("Go on")
    .tool("Agent", { prompt: "Check MAX retries" }, "Fine.", { toolUseResult: { agentId: "helper" } });
  const memory = await memoryOf(main, main.agent("helper").turn("Check MAX retries"));
  expect(locatedSchema.parse(await memory.locate("main", "max retries"))).toMatchObject({
    turns: [0, 2],
    agents: ["helper"],
  });
  expect(await memory.locate("backtrail://main/agent/helper", "max retries")).toMatchObject({
    turns: [0],
    agents: [],
  });
});

test("an edge that quotes a reply cites that reply", async () => {
  const memory = await memoryOf(
    claude("s1")
      .prompt("Investigate the warehouse barcode scanner timeout")
      .tool("Read", { file_path: "/work/shop/scanner.ts" }, "scan()")
      .reply("The warehouse barcode scanner timeout is two seconds.")
      .prompt("Add a queue")
      .reply("Starting.")
      .tool("Write", { file_path: "/work/shop/queue.ts", content: "queue()" }, "Written.")
      .reply("I added the queue because of the warehouse **barcode** scanner timeout."),
  );
  const { edges } = await memory.graphNeighbors("backtrail://s1/turn/1");
  const { evidence } = edges.find(({ type }) => type === "informed_by");
  const { contentBlocks } = await memory.context(evidence.ref);
  expect(contentBlocks.find(({ ref }) => ref === evidence.ref).text).toContain("I added the queue");
});

test("images come from a prompt or one result, once each, and only if their bytes are an image's", async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>').toString("base64");
  const memory = await memoryOf(
    claude("a")
      .prompt([image(PNG), image(svg), { type: "text", text: "Look" }])
      .call("read", "Read", { file_path: "a.png" })
      .result("read", [image(PNG)], { toolUseResult: { file: { base64: PNG } } })
      .call("list", "Bash", { command: "ls" })
      .result("list", "a.png"),
    codex("b")
      .item("message", {
        role: "user",
        content: [
          { type: "input_text", text: "Look" },
          { type: "input_image", image_url: `data:image/png;base64,${PNG}` },
        ],
      })
      .event("user_message", { message: "Look", images: [`data:image/png;base64,${PNG}`] }),
  );
  for (const place of ["a/turn/0", "a/turn/0/toolCall/read/result", "b/turn/0"])
    expect(imagesSchema.parse(await memory.images(`backtrail://${place}`)).images).toEqual([
      { mediaType: "image/png", data: PNG },
    ]);
  expect((await memory.images("backtrail://a/turn/0/toolCall/list/result")).images).toEqual([]);
  await expect(memory.images("a")).rejects.toMatchObject({ code: "invalid_argument" });
});

test.each([
  ["migr", ["migration", "migraine"]],
  ["MIGRAI", ["migraine"]],
  ["migrati", ["migration"]],
  ["retryl", ["retryLimit"]],
  ["m", []],
  ["zebr", []],
  ['"*', []],
])("%s is completed to whole words, the most frequent first", async (start, words) => {
  const memory = await memoryOf(
    claude("s").turn("Run the migration", "The migration ran").turn("A migraine", "Raise retryLimit"),
  );
  expect(suggestionsSchema.parse(await memory.suggest(start)).words).toEqual(words);
});
