import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLIENTS, type Client, hasClients, Sandbox } from "./sandbox.js";

const TESTS = "node cart.test.js";
const BROKEN = "exports.rate = (cart) => cart.coupon.couponRate;\n";
const RULE = "Never edit src/generated/client.ts by hand.";

const patchOf = (...lines: string[]) => ({
  tool: "apply_patch",
  raw: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n"),
});

describe.skipIf(!hasClients)("hints in the real clients", () => {
  let box: Sandbox;
  const writing = (client: Client, path: string) =>
    client === "claude"
      ? { tool: "Write", args: { file_path: `${box.project}/${path}`, content: "1\n" } }
      : patchOf(`*** Add File: ${path}`, "+1");
  const hintsIn = (seen: string) => seen.match(/\[backtrail:recall\] Quoted history, \d.*/g) ?? [];

  beforeAll(async () => {
    box = new Sandbox();
    box.write("shop/cart.js", BROKEN).write("shop/cart.test.js", 'require("./cart.js").rate({});\n');
    await box.printed(["sh", "-c", "git init && git add -A && git commit -m Start"]);
    // The clients already have the plugin, as they do for most who turn hints on.
    await box.backtrail("install");
    await box.backtrail("install", "--recall");
    await box.ask("codex", `The cart's test is red. ${RULE}`, [
      { shell: TESTS },
      patchOf(
        "*** Update File: cart.js",
        "@@",
        `-${BROKEN.trim()}`,
        "+exports.rate = (cart) => cart.coupon?.couponRate;",
      ),
      { shell: TESTS },
    ]);
    await box.settled();
    await box.printed(["git", "commit", "-am", "Allow a cart without a coupon"]);
    // Later work brings the same fault back.
    box.write("shop/cart.js", BROKEN);
  });
  afterAll(() => box.dispose());

  test.each(CLIENTS)("a fix made in Codex reaches %s when the same command fails there", async (client) => {
    const { seen } = await box.ask(client, "Run the tests", [{ shell: TESTS }, { shell: TESTS }]);
    expect(hintsIn(seen)).toEqual([
      expect.stringMatching(/fixed before.*cart\.js.*coupon\?\..*\(kept\) backtrail:\/\//),
    ]);
    await box.settled();
  });

  test.each(CLIENTS)(
    "a rule reaches the model of %s with the edit that it is about, which goes ahead",
    async (client) => {
      box.remove("shop/src");
      let before: string;
      const { seen } = await box.ask(client, "Update the files", [
        writing(client, `src/${client}.ts`),
        (heard) => {
          before = heard.seen;
          return writing(client, "src/generated/client.ts");
        },
      ]);
      expect(hintsIn(before)).toEqual([]);
      expect(hintsIn(seen)).toEqual([expect.stringContaining(RULE)]);
      expect(readFileSync(box.at("shop/src/generated/client.ts"), "utf8")).toBe("1\n");
      await box.settled();
    },
  );

  test.each(CLIENTS)("%s is told of an error that its prompt quotes", async (client) => {
    const error = "TypeError: Cannot read properties of undefined (reading 'couponRate')";
    const { seen } = await box.ask(client, `What is wrong here?\n${error}`);
    expect(hintsIn(seen)).toEqual([expect.stringContaining("This error was fixed before")]);
    await box.settled();
  });

  test("Claude Code is told that a running Codex has changed the same file", async () => {
    const waitForClaude = "until [ -e ~/asked ]; do sleep 0.1; done";
    const running = box.ask("codex", "Write the notes for the spring release", [
      writing("codex", "notes.md"),
      { shell: `touch ~/written; ${waitForClaude}` },
    ]);
    await box.printed(["sh", "-c", "until [ -e ~/written ]; do sleep 0.1; done"]);
    const { seen } = await box.ask("claude", "Add a line", [{ shell: "echo 2 >> notes.md; touch ~/asked" }]);
    await running;
    expect(hintsIn(seen)).toEqual([expect.stringMatching(/codex session.*notes\.md.*spring release/)]);
  });

  test("no hint is indexed again, and no hook has failed", async () => {
    for (const phrase of ["by hand", "Quoted history", "Additional guidance"]) {
      const { totalHits } = JSON.parse(await box.backtrail("search", `"${phrase}"`, "--json"));
      expect(totalHits, phrase).toBe(phrase === "by hand" ? 1 : 0);
    }
    const { checks } = JSON.parse(await box.backtrail("doctor", "--json"));
    expect(checks.filter(({ name, status }) => /^(?:hooks|hints)$/.test(name) && status !== "ok")).toEqual(
      [],
    );
  });

  test("with sessionStart.rules, the model has the rule before its first edit", async () => {
    box.configure({ sessionStart: { rules: true }, recall: { rules: true } }).remove("shop/src");
    let before: string;
    const { seen } = await box.ask("claude", "Update the client", [
      (heard) => {
        before = heard.seen;
        return writing("claude", "src/generated/client.ts");
      },
    ]);
    expect(before).toContain(RULE);
    expect(hintsIn(seen)).toEqual([]);
  });
});
