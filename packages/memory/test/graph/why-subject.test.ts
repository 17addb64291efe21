import { commit, edit, graphMemory } from "@backtrail/testing/graph";
import { Home } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { whyText } from "../../src/features/graph/text/why.js";
import type { Memory } from "../../src/index.js";

const home = new Home();
let memory: Memory;

beforeAll(async () => {
  const shop = claude("shop-session", { cwd: "/work/shop" })
    .prompt("Invoice totals are rounded twice")
    .reply("I can round them at the end.")
    .prompt("do you believe accountants would agree with that approach");
  commit(edit(shop, "invoice.ts", "a", "b"), "abc1234", "Round invoice totals once").reply(
    "The linter is happy. Invoice totals are rounded at the end. Want me to push?",
  );
  shop.prompt("Give each package an entry point");
  for (const letter of "abcdefghi") edit(shop, `${letter}/index.ts`, "a", "b");
  const [blog, zoo] = ["blog", "zoo"].map((name) =>
    edit(claude(`${name}-session`, { cwd: `/work/${name}` }).prompt("Write it"), "z/index.ts", "a", "b"),
  );
  memory = await graphMemory(home.save(blog, shop, zoo));
}, 30_000);
afterAll(() => home.dispose());

test("the request and the reply are quoted where they speak of the work", async () => {
  const { body } = whyText(await memory.why("abc1234"));
  expect(body).toContain("Asked:   Invoice totals are rounded twice");
  expect(body).toContain("Said:    Invoice totals are rounded at the end.");
});

test("one project's many files of a name do not hide another's", async () => {
  const { message } = await memory.why("index.ts", { cwd: home.path }).catch((error) => error);
  for (const project of ["blog", "shop", "zoo"]) expect(message).toContain(`index.ts in ${project}`);
});
