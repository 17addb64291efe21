import { readFileSync } from "node:fs";
import { claude, Home, temporaryHome } from "@backtrail/testing/cli";
import { explore } from "@backtrail/testing/explore";
import { codex } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  CHROMIUM,
  highlightsInView,
  openPage,
  SECOND_TRY,
  siteOf,
  soon,
  violations,
} from "./support/browser.js";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const filler = (count: number) =>
  Array.from({ length: count }, (_, line) => `Line ${line} of nothing much.`).join("\n\n");

const long = claude("long").title("Slow checkout");
for (let turn = 0; turn < 60; turn++) long.turn(`Question ${turn}`, filler(1 + ((turn * 7) % 30)));
long
  .prompt("Why does it hang?")
  .run("make test", `${filler(400)}\nFATAL: wombat deadlock\n${filler(100)}`, 1);
const wombatRecord = long.head;
long
  .tool(
    "Edit",
    { file_path: "/work/shop/src/lock.ts", old_string: "const wait = 1;", new_string: "const wait = 2;" },
    "Edited.",
  )
  .tool("Agent", { description: "Audit the locks", prompt: "Read every lock" }, "Found one.", {
    toolUseResult: { agentId: "auditor", status: "completed" },
  })
  .reply("Fixed:\n\n```ts\nconst wait = 2;\n```");
const auditor = long.agent("auditor").turn("Read every lock", "The quokka lock is taken twice.");
for (let turn = 61; turn < 90; turn++)
  long.turn(`Question ${turn}`, turn === 80 ? "A quokka again." : filler(8));

const rewound = claude("rewound", { cwd: "/work/blog" }).turn("Name the wombat post");
const kept = rewound.head;
rewound.turn("A title that was regretted");
rewound.head = kept;
rewound.turn("A better title");
const fork = rewound
  .fork("fork")
  .compact("We named a post")
  .prompt([
    { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } },
    { type: "text", text: "Use this picture" },
  ])
  .tool("Edit", {}, "The user doesn't want to proceed with this tool use. The user said:\nKeep the caption", {
    isError: true,
  })
  .prompt("[Request interrupted by user]")
  .reply("Done.");

const HOSTILE = [
  "<script>window.ran = 1</script>",
  '<img src="https://images.example/a.png" onerror="window.ran = 1">',
  "![tracker](https://images.example/b.png) ![own](/api/status)",
  "[click](javascript:window.ran=1) [data](data:text/html,hello) [local](/api/status) [web](https://docs.example/)",
  '<iframe src="https://frames.example"></iframe><style>body { display: none }</style>',
  "```html\n<script>window.ran = 1</script>\n```",
].join("\n\n");
const hostile = claude("hostile", { cwd: "/work/<b>bold" })
  .title("<img src=x onerror=alert(1)> armadillo")
  .prompt(`armadillo ${HOSTILE}`)
  .thinking(HOSTILE)
  .run(HOSTILE, HOSTILE)
  .reply(HOSTILE);

describe.skipIf(!CHROMIUM)("in Chromium", SECOND_TRY, () => {
  const home = new Home().save(
    long,
    auditor,
    rewound,
    fork,
    hostile,
    codex("notes", { cwd: "/work/docs" }).turn("Describe the wombat"),
  );
  const site = siteOf(home);
  const open = (state = {}, options = {}) =>
    openPage(site.browser, `${site.server.url}&${new URLSearchParams(state)}`, options);
  const projectsListed = (page) =>
    page
      .locator(".result .project")
      .allTextContents()
      .then((names) => names.sort());

  test("goes from search through a facet and a hit to a sub-agent, and back", async () => {
    const { page } = await open();
    await page.getByRole("searchbox").pressSequentially("womb");
    await soon(() => projectsListed(page)).toEqual(["blog", "docs", "shop"]);
    expect(await page.locator("mark").first().textContent()).toBe("wombat");
    await page.getByRole("button", { name: "Complete to wombat" }).click();
    await soon(() => page.url()).toBe(`${site.server.url.origin}/?q=wombat+`);

    // OR within a facet, AND across.
    await page.getByRole("button", { name: "shop 1" }).click();
    await soon(() => projectsListed(page)).toEqual(["shop"]);
    await page.getByRole("button", { name: "docs 1" }).click();
    await soon(() => projectsListed(page)).toEqual(["docs", "shop"]);
    await page.getByRole("button", { name: "Claude Code 1" }).click();
    await soon(() => projectsListed(page)).toEqual(["shop"]);
    const results = page.url();

    // The hit lies beyond where a turn's output is cut at first.
    await page.locator(".hit").click();
    await soon(() => highlightsInView(page)).toEqual(["wombat"]);
    expect(await page.locator(".turn").count()).toBeLessThan(10);

    await page.getByRole("link", { name: /Sub-agent: / }).click();
    await page.getByText("The quokka lock is taken twice.").and(page.locator("p")).waitFor();
    await page.goBack();
    await page.locator("a.sub-agent:focus").waitFor();
    await page.goBack();
    expect(page.url()).toBe(results);
    await page.reload();
    await soon(() => projectsListed(page)).toEqual(["shop"]);
    expect(await page.getByRole("button", { pressed: true }).count()).toBe(3);
  });

  test("of the keys typed during a search, sends only the last, and completions after that", async () => {
    const { page } = await open();
    const sent = [];
    let release = () => {};
    const held = new Promise((resolve) => {
      release = resolve;
    });
    await page.route(/api\/(search|suggest)/, async (route) => {
      const { pathname, searchParams } = new URL(route.request().url());
      sent.push(`${pathname} ${searchParams.get("q")}`);
      await held;
      await route.continue();
    });
    await page.getByRole("searchbox").waitFor();
    // With the page's timers stopped, a slow machine cannot outlast its patience.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.getByRole("searchbox").pressSequentially("wombat");
    release();
    await page.locator('.results[data-query="wombat"] .hit').first().waitFor();
    await page.clock.resume();
    await soon(() => sent).toEqual(["/api/search w", "/api/search wombat", "/api/suggest wombat"]);
  });

  test("works by keyboard alone", async () => {
    const { page } = await open({ view: "overview" });
    await page.getByText("Turns by day").waitFor();
    await page.keyboard.press("/");
    await page.getByRole("searchbox").waitFor();
    await page.keyboard.type("deadl");
    await page.getByRole("button", { name: "Complete to deadlock" }).waitFor();
    await page.keyboard.press("ArrowRight");
    await page.locator('.results[data-query="deadlock "]').waitFor();
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await soon(() => highlightsInView(page)).toEqual(["deadlock"]);
    await page.keyboard.press("j");
    await soon(() => page.locator("li [aria-current]").textContent()).toContain("Question 61");

    // Find reaches turns that are not on the page.
    await page.keyboard.press("/");
    await page.keyboard.type("QUOKKA");
    await page.getByText("1 of 1").waitFor();
    await soon(() => highlightsInView(page)).toEqual(["quokka"]);
    for (const key of ["Escape", "2"]) await page.keyboard.press(key);
    await soon(() => page.url()).toContain("view=chronological");
  });

  test("keeps the reader's place through a reload", async () => {
    const { page } = await open({ transcript: "backtrail://long/turn/30" });
    await page.getByRole("article", { name: "Turn 30" }).getByText("Question 30").waitFor();
    await page.mouse.move(400, 400);
    await page.mouse.wheel(0, 4000);
    await soon(() => Number(new URL(page.url()).searchParams.get("turn"))).toBeGreaterThan(31);
    const turn = page.getByRole("article", { name: `Turn ${new URL(page.url()).searchParams.get("turn")}` });
    await soon(() => page.locator("[aria-busy=true]").count()).toBe(0);
    // Turns may still change their size, so the place is taken as the page goes.
    await turn.evaluate((article) =>
      addEventListener("pagehide", () => sessionStorage.setItem("y", `${article.getBoundingClientRect().y}`)),
    );
    await page.reload();
    const y = Number(await page.evaluate(() => sessionStorage.getItem("y")));
    await soon(async () => Math.abs((await turn.boundingBox()).y - y)).toBeLessThan(2);
  });

  test("resolves a pasted claude-history link, and Session Cartographer's address", async () => {
    const path = encodeURIComponent(home.at(long.path));
    const { page } = await open();
    await page
      .getByRole("searchbox")
      .fill(`claude-history://session/${path}?uuid=${wombatRecord}&highlight=deadlock`);
    await soon(() => highlightsInView(page)).toEqual(["deadlock"]);
    await page.goto(`${site.server.url.origin}/session/${path}?uuid=${wombatRecord}&highlight=wombat`);
    await soon(() => highlightsInView(page)).toEqual(["wombat"]);
  });

  test("shows diffs, coloured code, images and the marks of a fork", async () => {
    const { page } = await open({ transcript: "backtrail://long/turn/60" });
    await page.getByRole("button", { name: /^Edit/, expanded: false }).click();
    expect(
      await page
        .locator(".diff pre > *")
        .evaluateAll((lines) => lines.map((line) => `${line.tagName} ${line.textContent}`)),
    ).toEqual(["DEL const wait = 1;", "INS const wait = 2;"]);
    expect(await page.locator(".reply .hljs-keyword").textContent()).toBe("const");

    await page.goto(`${site.server.url.origin}/?transcript=fork`);
    await page.getByRole("button", { name: /^Compacted/ }).waitFor();
    await page.getByText("Forked here from").waitFor();
    await page.locator(".prompt", { hasText: /feedback on Edit.*Keep the caption/ }).waitFor();
    await page.getByText("interrupted by the user").waitFor();
    await soon(() => page.locator("img.attached").evaluate((image) => image.naturalWidth)).toBe(1);
    expect(
      await page.locator(".turn", { hasText: "rewound" }).locator(".prompt pre").allTextContents(),
    ).toEqual(["A title that was regretted"]);
  });

  test("copies a link and the resume command, tags and exports", async () => {
    const { page } = await open(
      { transcript: "rewound" },
      { permissions: ["clipboard-read", "clipboard-write"] },
    );
    const copied = () => page.evaluate(() => navigator.clipboard.readText());
    await page.getByRole("button", { name: "Copy a link to turn 2" }).click();
    await soon(copied).toBe(`${site.server.url.origin}/?transcript=backtrail://rewound/turn/2`);
    // It reads the whole transcript, which would hold up the turns of a large session.
    expect(await page.evaluate(() => performance.getEntries().map(({ name }) => name))).not.toContainEqual(
      expect.stringContaining("/api/resume"),
    );
    await page.getByRole("button", { name: "Copy resume command" }).click();
    await soon(copied).toBe((await site.server.api("resume?ref=rewound")).command);

    await page.getByRole("textbox", { name: "Add a tag" }).fill("keeper");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Remove the tag keeper" }).waitFor();
    expect(await site.server.api("sessions?tag=keeper")).toMatchObject([{ sessionId: "rewound" }]);
    await page.getByRole("button", { name: "Remove the tag keeper" }).click();
    await soon(() => site.server.api("sessions?tag=keeper")).toEqual([]);

    await page.getByRole("button", { name: "Export" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Markdown" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("rewound.md");
    expect(readFileSync(await download.path(), "utf8")).toContain("A better title");
  });

  test("marks a replaced decision, and opens a hit in the wiki", async () => {
    const decided = temporaryHome(
      claude("added", { at: "2026-03-01T10:00:00Z" }).turn(
        "Speed up products",
        "We decided to use Redis for the product cache.",
      ),
      claude("dropped", { at: "2026-03-05T10:00:00Z" }).turn(
        "Prices are stale",
        "We decided to drop Redis for the product cache.",
      ),
    );
    const memory = await decided.refreshed();
    await memory.graphRebuild();
    await memory.wikiBuild();
    const own = await explore(decided, ["--no-open", "--no-refresh", "--port", "0"]);
    onTestFinished(async () => void (await own.stop()));
    const { page } = await openPage(site.browser, `${own.url}&q=redis+cache&fk=reply`);
    await page.locator(".hit", { hasText: "to use Redis" }).getByText("superseded on Mar 5, 2026").waitFor();
    await page.getByRole("button", { name: /^wiki \d/ }).click();
    const hit = page.locator(".hit[data-kind=wiki]").first();
    expect(await hit.textContent()).not.toContain("backtrail://");
    await hit.click();
    await soon(() => highlightsInView(page)).toContain("Redis");
    expect(page.url()).toContain("view=wiki");
  });

  test("shows hostile Markdown and HTML as text", async () => {
    const { page } = await open({ q: "armadillo script" });
    const live = () => page.locator("main :is(script, iframe, style, img, [onerror]), .project b").count();
    await page.getByRole("heading", { name: "<img src=x onerror=alert(1)> armadillo" }).waitFor();
    expect(await live()).toBe(0);

    await page.goto(`${site.server.url.origin}/?transcript=hostile&steps=open`);
    await page.locator(".reply").waitFor();
    expect(await page.locator(".reply").textContent()).toContain(
      '<img src="https://images.example/a.png" onerror="window.ran = 1">',
    );
    expect(await page.locator(".fold-body").count()).toBe(2);
    expect(await live()).toBe(0);
    expect(
      await page.locator(".reply a").evaluateAll((links) => links.map(({ href, rel }) => [href, rel])),
    ).toEqual([["https://docs.example/", "noreferrer"]]);
    await page.locator(".reply").getByText("click", { exact: true }).click();
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });

  test("starts empty, sees an event arrive live, and says when the server has gone", async () => {
    const empty = temporaryHome();
    const own = await explore(empty);
    onTestFinished(async () => void (await own.stop()));
    const { page, problems } = await openPage(site.browser, own.url);
    await page.getByText("No history yet").waitFor();
    expect(await violations(page)).toEqual([]);
    await page.getByRole("link", { name: "Timeline" }).click();
    await page.getByText("Nothing here yet").waitFor();

    empty.save(
      claude("new").prompt("Ship it").run("git commit -m 'Add the ferry'", "[main 1a2b3c4] Add the ferry"),
    );
    await page.getByRole("link", { name: /Commit 1a2b3c4: Add the ferry/ }).click();
    await page.locator(".prompt", { hasText: "Ship it" }).waitFor();
    empty.save(
      claude("new")
        .prompt("Ship it")
        .run("git commit -m 'Add the ferry'", "[main 1a2b3c4] Add the ferry")
        .reply("It has sailed."),
    );
    await page.getByText("It has sailed.").waitFor();

    expect(problems).toEqual([]);
    await own.stop();
    await page.getByRole("alert").getByText("The Explorer has stopped").first().waitFor();
    await page.close();
    expect(problems.splice(0).filter((problem) => !problem.includes("net::ERR_"))).toEqual([]);
  });

  test("explains a missing token and an unknown session", async () => {
    const { page, problems } = await openPage(site.browser, site.server.url.origin);
    await page.getByText("This page needs its token").waitFor();
    await page.goto(`${site.server.url}&transcript=nobody`);
    await page.getByText("Session not found: nobody.").waitFor();
    // Its last word starts a session's id, but it is no transcript's path.
    await page.goto(`${site.server.url}&transcript=nobody/turn/rew`);
    await page.getByText("Session not found: nobody/turn/rew.").waitFor();
    expect(await violations(page)).toEqual([]);
    expect(problems.splice(0).filter((problem) => !/status of 40[14]/.test(problem))).toEqual([]);
  });
});
