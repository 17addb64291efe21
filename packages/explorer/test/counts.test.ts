import { claude, Home, temporaryHome } from "@backtrail/testing/cli";
import { explore } from "@backtrail/testing/explore";
import { codex } from "@backtrail/testing/transcripts";
import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { plainSnippet } from "../page/search/snippet.js";
import { CHROMIUM, openPage, SECOND_TRY, siteOf, soon, violations } from "./support/browser.js";

const LOG =
  "Auto-merging the catalogue, the basket, the checkout, the invoices and every report: rebase applied cleanly";

/** Nine hits, of which the repeated output is folded. */
const busy = codex("busy", { cwd: "/work/forge", at: "2026-01-05T10:00:00Z" });
for (const branch of ["alder", "birch", "cedar"])
  busy.prompt(`Rebase ${branch}`).run(`git rebase ${branch}`, LOG).reply("Done.");
const quiet = codex("quiet", { cwd: "/work/mill", at: "2026-01-07T10:00:00Z" }).turn("Undo the rebase");
const planner = claude("planner", { at: "2026-01-09T10:00:00Z", branch: "otter" }).turn(
  "Rebase or merge?",
  "## Verdict\n\n**Squash** the `src/**` changes:\n\n```sh\ngit reset --soft main\n```",
);

/** It waits three days for approval, while two others run one after the other, and a day for a prompt. */
const paused = claude("paused", { at: "2026-02-02T09:00:00Z" })
  .title("Paused work")
  .prompt("Start the ferry")
  .call("plan", "ExitPlanMode", { plan: "Build a ferry" })
  .at("2026-02-05T09:00:00Z")
  .result("plan", "Approved.")
  .at("2026-02-06T15:00:00Z")
  .turn("Finish the ferry");
const between = ["03", "04"].map((day) =>
  claude(`day${day}`, { at: `2026-02-${day}T10:00:00Z` })
    .title(`Errand ${day}`)
    .turn("Paint the dock"),
);

const words = (page: Page, selector: string) => page.locator(selector).allInnerTexts();
const heading = (page: Page) => page.locator(".results[aria-busy=false] .summary b").textContent();

test.each([
  ["**Cause:** a stale `**/*.lock` glob", "Cause: a stale **/*.lock glob"],
  ["...cause:** 2 ** 8 and src/**/a.ts", "...cause: 2 ** 8 and src/**/a.ts"],
  [
    "## Plan ```py f(**kwargs) ## note``` see [docs](https://docs.example/)",
    "Plan f(**kwargs) ## note see docs",
  ],
  ["Use **`retry`** in ```ts const limit...", "Use retry in const limit..."],
])("a snippet of %s reads as plain text, unless a tool printed it", (snippet, plain) => {
  expect(plainSnippet({ kind: "reply", snippet })).toBe(plain);
  expect(plainSnippet({ kind: "toolResult", snippet })).toBe(snippet);
});

describe.skipIf(!CHROMIUM)("in Chromium", SECOND_TRY, () => {
  const home = new Home().save(busy, quiet, planner, paused, ...between);
  const site = siteOf(home);
  const open = (state: string, options = {}) =>
    openPage(site.browser, `${site.server.url}&${state}`, options);

  test("pill, heading, histogram and list agree, and every hit can be reached", async () => {
    const { page } = await open("q=rebase&limit=2");
    await soon(() => words(page, "fieldset:has-text('Project') .pill")).toEqual([
      "forge\n9",
      "mill\n1",
      "shop\n1",
    ]);
    await page.getByRole("button", { name: "Codex 10" }).click();
    await soon(() => heading(page)).toBe("10 hits");
    await page.getByRole("button", { name: "Claude Code 1" }).waitFor();
    expect(
      await page.locator(".histogram button").evaluateAll((bars) => bars.map(({ title }) => title)),
    ).toEqual(["Jan 5, 2026, 10:00: 9 hits", "Jan 7, 2026, 10:00: 1 hit"]);

    await page.getByRole("button", { name: "6 more in this session" }).click();
    await soon(() => page.locator(".hit").count()).toBe(9);
    await page.goBack();
    await page.getByText("4 of 10 hits").getByRole("button", { name: "Show more" }).click();
    await soon(() => page.locator(".hit").count()).toBe(10);
    expect(await page.getByRole("button", { name: /more/ }).count()).toBe(0);

    await page.getByRole("button", { name: /: 9 hits$/ }).click();
    await soon(() => heading(page)).toBe("9 hits");
  });

  test("Show more keeps the focus while the rest of the sessions' hits load", async () => {
    const { page } = await open("q=rebase&fv=codex");
    await page.route(/api\/search.*limit=29/, () => {});
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    await page.locator(".results[aria-busy=true]").waitFor();
    expect(await words(page, "button:focus")).toEqual(["Show more"]);
  });

  test("a step into the list waits for the hits of what was typed", async () => {
    const { page } = await open("q=dock");
    await page.locator(".hit").first().waitFor();
    const held = [];
    await page.route(/api\/search/, (route) => void held.push(route));
    await page.getByRole("searchbox").fill("squash");
    await page.keyboard.press("ArrowDown");
    await soon(() => held.length).toBe(1);
    await held[0].continue();
    await page.locator(".hit:focus", { hasText: "Squash" }).waitFor();
  });

  test("a key press costs one search, also inside a word, and an idle page only polls", async () => {
    const { page } = await open("q=rebase+ceda");
    await page.getByRole("button", { name: "Complete to cedar" }).waitFor();
    const sent = [];
    page.on("request", (request) => sent.push(new URL(request.url()).pathname));
    await page.keyboard.press("End");
    await page.keyboard.press("Backspace");
    await page.locator('.results[data-query="rebase ced*"]').waitFor();
    await soon(() => sent).toContain("/api/suggest");
    const polls = sent.length + 3;
    await soon(() => sent.length).toBeGreaterThanOrEqual(polls);
    expect(sent.filter((path) => /^\/api\/(?!status)/.test(path))).toEqual(["/api/search", "/api/suggest"]);
  });

  test("searches any range of days, and keeps it on the way through the timelines", async () => {
    const { page } = await open("q=rebase&before=2026-01-09");
    await soon(() => heading(page)).toBe("10 hits");
    expect(await page.getByLabel("To", { exact: true }).inputValue()).toBe("2026-01-08");
    await page.getByLabel("From", { exact: true }).fill("2026-01-07");
    await soon(() => heading(page)).toBe("1 hit");
    await page.getByLabel("To", { exact: true }).fill("2026-01-09");
    await soon(() => heading(page)).toBe("2 hits");

    await page.getByRole("link", { name: "Timeline" }).click();
    await page.getByRole("link", { name: "Sessions" }).click();
    await soon(() => words(page, ".session-row strong")).toEqual(["Rebase or merge?", "Undo the rebase"]);
    await page.getByRole("link", { name: "Lanes" }).click();
    await page.getByText("Jan 7, 2026, 00:00 to Jan 10, 2026, 00:00").waitFor();
    await soon(() => page.locator(".lane a").count()).toBe(2);
    await page.getByLabel("Period").selectOption("Last year");
    await soon(() => page.locator(".lane a").count()).toBe(6);
  });

  test("heads a day's sessions with that day, in the reader's zone", async () => {
    const { page } = await open("view=sessions&on=2026-02-01", { timezoneId: "Pacific/Honolulu" });
    await soon(() => words(page, ".session-row :is(strong, time)")).toEqual(["Paused work", "23:00"]);
    expect(await page.locator(".feed-item h2").textContent()).toBe("Sunday, February 1, 2026");
  });

  test("lanes show a pause as one, and do not count it as running", async () => {
    const { page } = await open("view=concurrent&from=2026-02-01&to=2026-02-08");
    await page.getByText("3 sessions, at most 1 at once").waitFor();
    const bar = page.getByRole("link", { name: "Paused work" });
    expect(await bar.locator("i").count()).toBe(3);
    expect(await bar.getAttribute("title")).toContain("active for 2 s");
  });

  test("takes rewordings and typed filters, marks what was searched, and shows no Markdown", async () => {
    const { page } = await open("q=flatten");
    await page.getByText("More filters").click();
    await page.getByLabel("Other words").fill("squash, dock");
    await page.keyboard.press("Enter");
    await soon(() => heading(page)).toBe("3 hits");
    await page.getByText("Also searched: “squash”, “dock”.").waitFor();
    await page.getByLabel("Branch").fill("otter");
    await page.keyboard.press("Tab");
    await soon(() => words(page, ".snippet")).toEqual([
      "Verdict Squash the src/** changes: git reset --soft main",
    ]);
    expect(await words(page, "mark")).toEqual(["Squash"]);
    expect(await violations(page)).toEqual([]);
    await page.getByLabel("Sub-agents").selectOption("only");
    await soon(() => heading(page)).toBe("0 hits");

    await page.goto(`${site.server.url}&q=undo+rebsae`);
    await page.getByText("“rebsae” occurs nowhere, so “rebase” was searched.").waitFor();
    expect(await words(page, ".result:first-of-type mark")).toEqual(["Undo", "rebase"]);
  });

  test("a bad filter in a link can be cleared", async () => {
    const { page, problems } = await open("");
    for (const [state, shown] of [
      ["q=rebase&fk=poem", ".hit"],
      ["q=rebase&session=nobody", ".hit"],
      ["view=sessions&since=whenever", ".session-row"],
    ]) {
      await page.goto(`${site.server.url}&${state}`);
      await page.getByRole("alert").getByRole("button", { name: "Clear filters" }).click();
      await page.locator(shown).first().waitFor();
    }
    expect(problems.splice(0).filter((problem) => !/status of 40[04]/.test(problem))).toEqual([]);
  });

  test("an earlier run's URL leaves the good token in place", async () => {
    const { page, problems } = await open("q=rebase");
    for (const url of [
      `${site.server.url.origin}/?token=earlier&q=rebase`,
      `${site.server.url.origin}/?q=rebase`,
    ]) {
      await soon(() => heading(page)).toBe("11 hits");
      await page.goto(url);
    }
    await soon(() => heading(page)).toBe("11 hits");
    expect(problems.splice(0).filter((problem) => !/status of 401/.test(problem))).toEqual([]);
  });

  test("results and the wiki follow history, and the wiki is built from its empty view", async () => {
    const decided = claude("decided").turn(
      "Speed up products",
      "We decided to use Redis for the product cache.",
    );
    const own = temporaryHome(decided);
    const live = await explore(own);
    onTestFinished(async () => void (await live.stop()));
    await live.indexed();
    const { page } = await openPage(site.browser, `${live.url}&q=narwhal`);
    await page.getByText("“narwhal” occurs nowhere.").waitFor();
    own.save(decided.turn("Name it narwhal"));
    await soon(() => heading(page)).toBe("1 hit");

    const other = await openPage(site.browser, `${live.url}&view=wiki`, {
      viewport: { width: 400, height: 700 },
    });
    await other.page.getByText("There is no wiki yet").waitFor();
    await page.getByRole("link", { name: "Wiki" }).click();
    await page.getByRole("button", { name: "Build the wiki" }).click();
    await page.getByRole("link", { name: "Decisions" }).first().click();
    await page
      .getByRole("article")
      .getByText(/use Redis/i)
      .first()
      .waitFor();

    // Pages that are written by hand arrive too.
    const folder = "packages/storefront/src/components/checkout/";
    for (const name of ["Basket", "Payment"])
      own.write(`.backtrail/wiki/entities/${name}.md`, `# ${folder}${name}.tsx\n\nIt draws the ${name}.\n`);
    const phone = other.page;
    await phone.getByRole("button", { name: "All pages" }).click();
    const entry = phone.getByRole("link", { name: `Payment.tsx ${folder}` });
    await entry.click();
    await phone.getByText("It draws the Payment.").waitFor();
    expect(await entry.isVisible()).toBe(false);
    expect((await phone.getByRole("article").boundingBox()).y).toBeLessThan(200);
  });
});
