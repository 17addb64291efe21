import { withoutRecall } from "@backtrail/schema";
import { appendEvent } from "@backtrail/schema/log";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { standupSchema } from "../src/schemas.js";

const all = true;
const committed = (session, hash: string, title: string) =>
  session
    .prompt("Commit what you have")
    .run(`git commit -am '${title}'`, `[main ${hash}] ${title}`)
    .reply("Done.");

test("lists a period's work by project and local day, each piece once", async () => {
  const shop = committed(claude("s1", { at: "2026-03-02T10:00:00Z" }), "aaa1111", "Round once")
    .prompt("Open a pull request")
    .run("gh pr create --title 'Round once' --body x", "https://github.com/acme/shop/pull/7")
    .reply("Opened.");
  committed(shop, "bbb2222", "Round once (#7)");
  committed(shop.at("2026-03-02T16:00:00Z"), "ccc3333", "Refund in cents");
  committed(shop.at("2026-04-01T10:00:00Z"), "eee5555", "Too late");
  const blog = committed(
    codex("s2", { cwd: "/work/blog", at: "2026-03-03T01:00:00Z" }),
    "ddd4444",
    "Add a feed",
  );
  const home = temporaryHome(shop, blog);
  home.env.TZ = "Asia/Tokyo";
  const decision = { type: "decision", summary: "Keep cents", cwd: "/work/shop" };
  await appendEvent({ ...decision, timestamp: "2026-03-02T11:00:00Z" }, { env: home.env });
  const memory = await home.refreshed();
  const period = { all, since: "2026-03-01", before: "2026-03-08" };
  const { text, projects } = standupSchema.parse(await memory.focus(undefined, period));
  expect(text.split("\n").slice(1, -1)).toEqual([
    "Stand-up from 2026-03-01 to 2026-03-07",
    "",
    "blog · 1 commit",
    "  Tue 2026-03-03",
    "    ddd4444 Add a feed",
    "",
    "shop · 2 commits · 1 pull request · 1 decision",
    "  Mon 2026-03-02",
    "    Pull request #7 opened and merged: Round once (bbb2222)",
    "    Decided: Keep cents",
    "  Tue 2026-03-03",
    "    ccc3333 Refund in cents",
  ]);
  expect(withoutRecall(text)).toBe("");
  expect(await memory.context(projects[0].days[0].commits[0].ref)).toMatchObject({ sessionId: "s2" });
  expect((await memory.focus("blog", period)).projects).toMatchObject([{ project: "blog" }]);
});

test("starts on the last working day unless told when", async () => {
  const shop = committed(claude("s1", { at: "2026-03-05T12:00:00Z" }), "aaa1111", "Thursday's");
  const memory = await memoryOf(committed(shop.at("2026-03-06T12:00:00Z"), "bbb2222", "Friday's"));
  const { text } = await memory.focus(undefined, { all });
  expect(text).toContain("Friday's");
  expect(text).not.toContain("Thursday's");
  await expect(memory.focus("shop", { since: "1w" })).rejects.toMatchObject({ code: "invalid_argument" });
});

test("tells what each live session is on, and leaves out those that have ended", async () => {
  const at = Date.now() - 5 * 60_000;
  const home = temporaryHome(
    claude("working", { at }).turn("Look at the cart").prompt("Now round the refunds"),
    codex("waiting", { at, cwd: "/work/blog" }).turn("Write the release post").turn("ok"),
    claude("ended", { at }).turn("Something that is over"),
    claude("old", { at: at - 3_600_000 }).turn("Something from an hour ago"),
  );
  await appendEvent({ type: "milestone_session_end_other", session_id: "ended" }, { env: home.env });
  const { live } = await (await home.refreshed()).focus(undefined, { all });
  expect(live.toSorted((a, b) => a.project.localeCompare(b.project))).toMatchObject([
    { provider: "codex", project: "blog", prompt: "Write the release post", isWorking: false },
    { provider: "claude", project: "shop", prompt: "Now round the refunds", isWorking: true },
  ]);
});
