import { claude, Home } from "@backtrail/testing/cli";
import { codex } from "@backtrail/testing/transcripts";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import {
  CHROMIUM,
  highlightsInView,
  openPage,
  SECOND_TRY,
  siteOf,
  soon,
  violations,
} from "./support/browser.js";

const filler = (count: number) =>
  Array.from({ length: count }, (_, line) => `Line ${line} of nothing much.`).join("\n\n");

const steps = claude("steps").turn("Warm up", filler(30)).prompt("Mend the gate");
for (const part of ["hinge", "latch", "post"]) steps.reply(`Next, oil the ${part}.`).reply(filler(30));
steps
  .tool(
    "Edit",
    {
      file_path: "/work/shop/gate.ts",
      old_string: "const swing = 1;\nopen();",
      new_string: "const swing = 1;\nshut();",
    },
    "Edited.",
  )
  .reply(
    `\`\`\`ts\nconst swing = 2;\n\`\`\`\n\n${filler(40)}\n\nKeep \`const\` **swing**, as [told](https://docs.example/const-swing).`,
  )
  .run("make", `${filler(600)}\nconst swing is unused`)
  .tool("Agent", { description: "Inspect", prompt: "Look it over" }, "Fine.", {
    toolUseResult: { agentId: "inspector", status: "completed" },
  })
  .reply(filler(40));
const inspector = steps
  .agent("inspector")
  .turn("Look it over", `The gate creaks.\n\n${filler(40)}\n\nThe gate sags.`);

const many = Array.from({ length: 20 }, (_, at) =>
  claude(`otter-${at}`, { cwd: `/work/pond${at % 4}` }).turn(
    `Count otter family number ${at} near stone ${at * 37}`,
  ),
);

const parent = claude("parent").turn("Draw a map", filler(40));
const kept = parent.head;
parent.turn("A regretted road");
const regretted = parent.records.slice(-2);
parent.head = kept;
parent.turn("Add the river", filler(40));
const fork = parent.fork("branch").turn("Add a bridge", filler(40));
// The client leaves rewound turns out of a fork, and queues the new prompt before it copies the old ones.
const queued = { type: "queue-operation", sessionId: "branch", timestamp: "2026-03-01T11:00:00Z" };
fork.records.splice(
  0,
  Infinity,
  { ...queued, operation: "enqueue", content: "Add a bridge" },
  { ...queued, operation: "dequeue" },
  ...fork.records.filter(({ uuid }) => !regretted.some((each) => each.uuid === uuid)),
);

const planned = claude("planned")
  .prompt("Plan the move")
  .tool(
    "ExitPlanMode",
    { plan: "# Move the shed\n\nRoll it on logs." },
    "The user doesn't want to proceed with this tool use. The user said:\nUse a crane",
    { isError: true },
  )
  .reply("A crane it is.");
const cited = claude("cited", { cwd: "/work/barn" })
  .prompt("Paint the barn door red")
  .reply(filler(40))
  .tool("Write", { file_path: "/work/barn/door.ts", content: "export const colour = 'red';" }, "Written.")
  .turn("Which paint?", filler(40))
  .reply("We decided to use enamel for the barn door, because it lasts outdoors.");
const squeezed = codex("squeezed")
  .prompt("List the ferns")
  .item("function_call", {
    name: "exec_command_in_a_sandbox",
    call_id: "c1",
    arguments: '{"cmd":"ls bracken"}',
  })
  .item("function_call_output", { call_id: "c1", output: "bracken: no such folder" })
  .reply("None.")
  .compact("")
  .turn("Go on");

describe.skipIf(!CHROMIUM)("reading in Chromium", SECOND_TRY, () => {
  const live = claude("live").turn("Watch the heron", "The heron waits.");
  const home = new Home().save(steps, inspector, ...many, parent, fork, planned, cited, squeezed, live);
  const site = siteOf(home);
  const open = async (state, options = {}) =>
    (await openPage(site.browser, `${site.server.url}&${new URLSearchParams(state)}`, options)).page;
  /** The start of each marked place that the reader can see. */
  const marked = (page: Page) =>
    page
      .locator("[data-hit]")
      .evaluateAll((places) =>
        places
          .filter(
            (each) =>
              each.getBoundingClientRect().top < innerHeight && each.getBoundingClientRect().bottom > 104,
          )
          .map((each) => each.querySelector("[data-text]")?.textContent.slice(0, 40)),
      );
  /** The line around the occurrence that find is at, if the reader can see it. */
  const current = (page: Page) =>
    page.evaluate(() =>
      [...(CSS.highlights.get("current") ?? [])]
        .filter(
          (each) =>
            each.getBoundingClientRect().top > 104 && each.getBoundingClientRect().bottom < innerHeight,
        )
        .map((each) =>
          each.startContainer.parentElement.closest("p, [data-sign], pre").textContent.split("\n").at(-1),
        ),
    );
  const focused = (page: Page) =>
    page.evaluate(() => ({
      href: document.activeElement.getAttribute("href"),
      top: Math.round(document.activeElement.getBoundingClientRect().top / 4),
    }));

  test("opens the very reply that a ref's anchor names, and copies a link to it", async () => {
    const { results } = await site.server.api("search?q=latch");
    const { ref, shortRef } = results[0].hits[0];
    // These words are in all three replies.
    const page = await open(
      { transcript: ref, highlight: "next oil" },
      { permissions: ["clipboard-read", "clipboard-write"] },
    );
    await soon(() => marked(page)).toEqual(["Next, oil the latch."]);
    await page.locator("[data-hit]:focus").waitFor();
    expect(await violations(page)).toEqual([]);

    await page.keyboard.press("Shift");
    await page
      .locator(".reply", { hasText: "oil the post" })
      .getByRole("button", { name: "Copy a link" })
      .click();
    const copied = () => page.evaluate(() => navigator.clipboard.readText());
    await soon(copied).toContain("assistantMessage");
    // Having scrolled within the turn does not make the session's link that of the turn's top.
    await soon(() => page.url()).toContain("&turn=1");
    const ofPost = await copied();
    await page.getByRole("button", { name: "Copy link" }).click();
    await soon(async () => new URL(await copied()).searchParams.get("transcript")).toBe(ref);

    await page.goto(ofPost);
    await soon(() => marked(page)).toEqual(["Next, oil the post."]);
    await page.goto(`${site.server.url.origin}/?${new URLSearchParams({ transcript: shortRef })}`);
    await soon(() => marked(page)).toEqual(["Next, oil the latch."]);
  });

  test("opens the edit that an edge's evidence names", async () => {
    const { edges } = await site.server.api("graph/neighbors?of=/work/barn/door.ts");
    const page = await open({ transcript: edges.find(({ type }) => type === "touches").evidence.ref });
    await soon(() => marked(page)).toEqual(["/work/barn/door.ts"]);
  });

  test("opens the reply that the wiki cites, and returns to the citation", async () => {
    await (await home.refreshed()).wikiBuild();
    const page = await open({ view: "wiki", page: "DECISIONS.md" });
    await page.locator('.prose a[href*="assistantMessage"]').first().click();
    await soon(() => marked(page)).toEqual(["We decided to use enamel for the barn do"]);
    await page.goBack();
    await page.locator('a[href*="assistantMessage"]:focus').waitFor();
  });

  test("finds each occurrence as it is shown: in replies, diffs, coloured code and cut output", async () => {
    const page = await open({ transcript: "steps" });
    const box = page.getByRole("searchbox");
    for (const [text, lines] of [
      ["next, oil", ["hinge", "latch", "post"].map((part) => `Next, oil the ${part}.`)],
      [
        "const swing",
        ["const swing = 1;", "const swing = 2;", "Keep const swing, as told.", "const swing is unused"],
      ],
    ]) {
      await box.fill(text);
      for (const [at, line] of lines.entries()) {
        await page.getByText(`${at + 1} of ${lines.length}`, { exact: true }).waitFor();
        await soon(() => current(page)).toEqual([line]);
        await soon(async () => (await highlightsInView(page)).join().toLowerCase()).toContain(text);
        await page.keyboard.press("Enter");
      }
    }
    await page.getByText("1 of 4").waitFor();
    await page.keyboard.press("Shift+Enter");
    await page.getByText("4 of 4").waitFor();
    await page.reload();
    await page.getByText("4 of 4").waitFor();
    await soon(() => current(page)).toEqual(["const swing is unused"]);
  });

  test("finds within a sub-agent, and leads back to the call that started it", async () => {
    const page = await open({ transcript: "steps", find: "the gate" });
    await page.getByText("1 of 1").waitFor();
    await page.locator("search").getByRole("link").click();
    for (const line of ["The gate creaks.", "The gate sags.", "The gate creaks."]) {
      await soon(() => current(page)).toEqual([line]);
      await page.getByRole("searchbox", { name: "Find in this sub-agent" }).press("Enter");
    }
    await page.locator(".session-header > a").click();
    await soon(() => marked(page)).toEqual(["Inspect"]);
  });

  test("finds what a live session adds, and stays at its match", async () => {
    const page = await open({ transcript: "live", find: "heron" });
    await page.getByText("1 of 2").waitFor();
    home.save(live.reply("The heron strikes."));
    await page.getByText("1 of 3").waitFor();
    await page.getByRole("button", { name: "Previous match" }).click();
    await soon(() => current(page)).toEqual(["The heron strikes."]);
  });

  test.each([1280, 400])("returns to the same hit, with the focus on it, at %i px", async (width) => {
    const page = await open({ q: "otter family" }, { viewport: { width, height: 700 } });
    if (width === 400) await page.getByRole("button", { name: "Filters" }).click();
    const hit = page.locator(".hit").nth(14);
    await hit.focus();
    const before = await focused(page);
    await page.keyboard.press("Enter");
    await page.locator("[data-hit]:focus").waitFor();
    await page.goBack();
    await soon(() => focused(page)).toEqual(before);

    // A reload empties the page's cache, as minutes of reading do.
    await page.goForward();
    await page.reload();
    await page.locator("[data-hit]").waitFor();
    await page.goBack();
    await soon(() => focused(page)).toEqual(before);

    await page.keyboard.press("j");
    const next = await focused(page);
    expect(next.href).toBe(await page.locator(".hit").nth(15).getAttribute("href"));
    await page.reload();
    await soon(() => focused(page)).toEqual(next);
    expect(await page.getByRole("searchbox").inputValue()).toBe("otter family");
  });

  test("returns from a sub-agent to its link, deep in a long turn", async () => {
    const page = await open({ transcript: "backtrail://steps/turn/1" });
    await page.getByText("Mend the gate").last().waitFor();
    await page.keyboard.press("Shift");
    await page.locator("a.sub-agent").focus();
    const before = await focused(page);
    await page.keyboard.press("Enter");
    await page.getByText("The gate creaks.").waitFor();
    await page.goBack();
    await soon(() => focused(page)).toEqual(before);
    await page.reload();
    await soon(() => focused(page)).toEqual(before);
  });

  test("keeps the focus near a control that goes, and in the page after Escape", async () => {
    const page = await open({ transcript: "backtrail://steps/turn/1", steps: "open" });
    await page.getByRole("button", { name: /more characters/ }).press("Enter");
    await page.locator(".output:focus").waitFor();
    await page.getByRole("searchbox").press("Escape");
    await page.locator("main:focus").waitFor();
  });

  test("leaves the focus where a screen reader has put it while the page still loads", async () => {
    const page = await open({ transcript: "backtrail://steps/turn/1", steps: "open" });
    const kept = await page.getByRole("button", { name: /more characters/ }).evaluate(async (button) => {
      button.focus();
      button.closest(".turn").append("");
      await new Promise(requestAnimationFrame);
      return document.activeElement === button;
    });
    expect(kept).toBe(true);
  });

  test("lists a fork's own prompts, and opens it and its parent where they branch", async () => {
    const page = await open({ view: "forks", of: "parent" });
    await page.locator(".evidence").getByRole("link", { name: "Add a bridge" }).click();
    await page.locator(".turn:focus", { hasText: "Add a bridge" }).waitFor();
    expect(await page.locator(".contents li .one-line").allTextContents()).toEqual([
      "Draw a map",
      "Add the river",
      "Add a bridge",
    ]);
    await page.getByRole("link", { name: "its parent session" }).click();
    await page
      .getByRole("article", { name: "Turn 2" })
      .and(page.locator(":focus"))
      .getByText("Add the river")
      .waitFor();
  });

  test("calls a sub-agent without a recorded name by its task, in the tree and on its page", async () => {
    const page = await open({ view: "forks", of: "steps" });
    await page.locator(".evidence").getByRole("link", { name: "Look it over" }).click();
    await page.getByRole("heading", { name: "Sub-agent: Look it over" }).waitFor();
    await page.locator(".session-header a").first().click();
    await page.getByRole("link", { name: "Sub-agent: Look it over" }).waitFor();
  });

  test("shows a plan once, with the user's correction of it", async () => {
    const page = await open({ q: "logs" });
    await page.locator(".hit[data-kind=plan]").click();
    await soon(() => marked(page)).toEqual(["Move the shed\nRoll it on logs."]);
    await page.getByRole("button", { name: "Plan Move the shed rejected" }).waitFor();
    expect(await page.getByText("ExitPlanMode").count()).toBe(0);
    await page.locator(".prompt", { hasText: /feedback on the plan.*Use a crane/ }).waitFor();
  });

  test("tells a long-named tool's input from its output, and a compaction without a summary opens nothing", async () => {
    const page = await open({ q: "bracken" });
    const sides = page.locator(".hit-kind small");
    await soon(async () => (await sides.allTextContents()).sort()).toEqual(["input", "output"]);
    await page.goto(`${site.server.url.origin}/?transcript=squeezed`);
    await page.getByText("The client kept no readable summary").waitFor();
    expect(await page.getByRole("button", { name: /^Compacted/ }).count()).toBe(0);
  });
});
