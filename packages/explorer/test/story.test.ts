import { execFileSync } from "node:child_process";
import { claude, Home } from "@backtrail/testing/cli";
import { commit, edit } from "@backtrail/testing/graph";
import type { Locator, Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import {
  CHROMIUM,
  highlightsInView,
  openPage,
  SECOND_TRY,
  siteOf,
  soon,
  violations,
} from "./support/browser.js";

const REFUSED = "Error: connect ECONNREFUSED ::1:5432";
const [MEMORY, REDIS] = ['const sessionStore = "memory";', 'const sessionStore = "redis";'];
const KEPT = "const retryLimitOfRenewals = 8;";

const CHOICE = "Fire the bricks with gas instead of wood";
const PLAN = [
  "Implement the following plan:",
  "# Rebuild the old kiln in the yard behind the workshop before winter",
  "## Survey",
  ...Array.from({ length: 60 }, (_, at) => `Brick ${at} is sound.`),
  "## Decisions",
  "- Fire the bricks with **gas** instead of `wood`",
].join("\n\n");

/** A repository `shop` with a reverted decision and a kept one, and a project `mill` with a busy README. */
function writeHistory(home: Home) {
  const cwd = home.at("shop");
  function git(day: number, ...words: string[]) {
    const date = `2026-03-0${day}T10:30:00Z`;
    const env = { PATH: process.env.PATH, HOME: home.path, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
    return execFileSync("git", [...identity, ...words], { cwd, env, encoding: "utf8" }).trim();
  }
  function save(day: number, path: string, line: string, subject: string) {
    home.write(`shop/${path}`, `// Settings\n${line}\n`);
    git(day, "add", ".");
    git(day, "commit", "-m", subject);
    return git(day, "rev-parse", "HEAD");
  }
  const session = (id: string, day: number) => claude(id, { cwd, at: `2026-03-0${day}T10:00:00Z` });
  home.write("shop/src/retry.js", "// Settings\n").write("shop/private.txt", "walrus\n");
  git(1, "init", "-b", "main");
  save(1, "src/store.js", MEMORY, "Start");

  const cached = session("cached", 2)
    .title("Sessions in Redis")
    .prompt("Use Redis instead of memory for the session store, because restarts log everybody out")
    .run("npm test", REFUSED, 1);
  edit(cached, "src/store.js", MEMORY, REDIS);
  commit(cached, save(2, "src/store.js", REDIS, "Keep sessions in Redis"), "Keep sessions in Redis")
    .run('gh pr create --title "Redis sessions" --body ""', "https://github.com/acme/shop/pull/12")
    .reply("Sessions are in Redis now.");
  git(3, "revert", "--no-edit", "HEAD");

  const retried = session("retried", 4)
    .title("Renewals")
    .turn("Never edit a released migration")
    .turn("Always write the changelog in French")
    .prompt("Renewals fail at night, so raise the retry limit")
    .run("npm test", REFUSED, 1);
  edit(retried, "src/retry.js", "// Settings", `// Settings\n${KEPT}`);
  edit(retried, "README.md", "Shop", "Shop, with retries")
    .run("npm test", "Tests  12 passed (12)")
    .run("ls", "README.md")
    .run("terraform apply -auto-approve", "Apply complete!")
    .reply("The limit is eight.");
  save(4, "src/retry.js", KEPT, "Raise the retry limit");

  const busy = claude("busy", { cwd: "/work/mill", at: "2026-02-01T10:00:00Z" });
  for (let step = 1; step <= 23; step++)
    edit(busy.prompt(`Describe millstone ${step}`), "README.md", `v${step - 1}`, `v${step}`).reply("Done.");
  busy
    .prompt("Take notes elsewhere")
    .tool("Write", { file_path: "/notes/README.md", content: "x" }, "Written.");
  edit(busy.prompt("Grind finer"), "src/grind.js", "coarse", "fine").reply("Done.");
  const live = claude("live", { cwd: "/work/mill", at: new Date(Date.now() - 120_000).toISOString() })
    .title("Sifting")
    .turn("Use a sieve instead of a cloth for the flour, because the cloth clogs")
    .turn("Sift the flour twice");
  const planned = claude("planned", { cwd: "/work/kiln", at: "2026-01-05T10:00:00Z" }).prompt(PLAN);
  edit(planned, "fuel.js", "wood", "gas")
    .tool("Agent", { description: "Inspect", prompt: "Look" }, "## Verdict\n\n**Sound**, see `flue.js`", {
      toolUseResult: { agentId: "mason", status: "completed" },
    })
    .reply("Done.");
  const choosy = claude("choosy", { cwd: "/work/dye", at: "2026-01-02T10:00:00Z" });
  for (const dye of "woad madder weld indigo saffron walnut lichen cochineal".split(" "))
    choosy.turn(`Use ${dye} instead of paint${dye} for the ${dye}vat`);
  home.save(cached, retried, busy, live, planned, choosy).write(".backtrail/events/own.jsonl", [
    {
      event_id: "by-hand",
      type: "git_commit",
      timestamp: "2026-01-06T10:00:00Z",
      project: "kiln",
      commit_hash: "1a2b3c4",
      summary: "[fix] Commit 1a2b3c4: Line the chimney | files: flue.js",
    },
  ]);
}

describe.skipIf(!CHROMIUM)("in Chromium", SECOND_TRY, () => {
  const home = new Home();
  beforeAll(() => writeHistory(home));
  const site = siteOf(home);
  const open = async (state: Record<string, string>, options = {}) =>
    (await openPage(site.browser, `${site.server.url}&${new URLSearchParams(state)}`, options)).page;
  const section = (page: Page, name: string) => page.getByRole("region", { name });
  const step = (page: Page, name: string) =>
    page.locator(".story li", { has: page.getByText(name, { exact: true }) });
  const textOf = async (part: Locator) => (await part.allInnerTexts()).join("\n");

  /** The command or path of the call that a link opens. */
  async function callBehind(link: Locator) {
    const ref = new URLSearchParams(await link.getAttribute("href")).get("transcript");
    const { contentBlocks } = await site.server.api(
      `context?${new URLSearchParams({ ref: ref.replace(/\/toolCall.*/, "") })}`,
    );
    const call = contentBlocks
      .flatMap((block) => block.toolCalls ?? [])
      .find(({ id }) => ref.includes(`/${id}/`));
    return call?.input.command ?? call?.input.file_path;
  }

  describe("a project's page", () => {
    test("tells where things stand, and each item opens its evidence", async () => {
      const page = await open({});
      await page.getByRole("navigation", { name: "Recent projects" }).getByText("shop").click();
      for (const [name, told] of Object.entries({
        "Where work stopped": /Renewals.*raise the retry limit.*The limit is eight/s,
        Rules: /Never edit a released migration/,
        Decisions:
          /Use Redis instead of memory.*restarts log everybody out.*reverted.*Revert "Keep sessions/s,
        "Recurring failures": /ECONNREFUSED.*2 sessions/s,
        "Routine commands": /npm test.*terraform apply/s,
        "Recent commits": /Keep sessions in Redis/,
        "Recent pull requests": /Redis sessions.*#12.*opened/s,
      }))
        await soon(() => textOf(section(page, name))).toMatch(told);
      expect(await section(page, "Live sessions").count()).toBe(0);
      const first = (name: string) => callBehind(section(page, name).locator(".said").first());
      expect(await first("Recurring failures")).toBe("npm test");
      expect(await first("Routine commands")).toBe("npm test");
      expect(await first("Recent pull requests")).toMatch(/^gh pr create/);
      expect(await violations(page)).toEqual([]);
      await section(page, "Decisions").locator(".said").first().click();
      await page.locator(".turn .prompt", { hasText: "Use Redis" }).waitFor();
    });

    test("is that of the latest work unless one is named, with its live sessions", async () => {
      const page = await open({ view: "project" });
      await soon(() => textOf(section(page, "Live sessions"))).toMatch(/Sifting.*Sift the flour twice/s);
      expect(page.url()).toContain("fp=mill");
    });

    test("strikes a wrong rule for good, after asking", async () => {
      const page = await open({ view: "project", fp: "shop" });
      const rules = () => textOf(section(page, "Rules").locator(".said"));
      const strike = page.getByRole("button", { name: /^Strike “Always write the changelog/ });
      await strike.click();
      await page.getByRole("button", { name: "Keep it" }).click();
      expect((await site.server.api("focus?project=shop")).rules).toHaveLength(2);
      await strike.click();
      await page.getByRole("button", { name: "Strike this rule for good" }).click();
      await soon(rules).toBe("Never edit a released migration");
      expect((await site.server.api("focus?project=shop")).rules).toHaveLength(1);
    });
  });

  test("a struck decision leaves a project's page", async () => {
    const page = await open({ view: "project", fp: "mill" });
    await page.getByRole("button", { name: /^Strike “Use a sieve/ }).click();
    await page.getByRole("button", { name: "Strike this decision for good" }).click();
    await section(page, "Decisions").getByText("No decision was found.").waitFor();
  });

  test("a project's page asks git only about the decisions that show, and Show older keeps the focus", async () => {
    const page = await open({ view: "project", fp: "dye" });
    const decisions = () => section(page, "Decisions").locator(".said").count();
    await soon(decisions).toBe(6);
    expect(await page.evaluate(() => performance.getEntries().map(({ name }) => name))).toContainEqual(
      expect.stringContaining("/api/decisions?limit=7&"),
    );
    const held = page.waitForRequest(/api\/decisions/);
    await page.route(/api\/decisions/, () => {});
    await page.getByRole("button", { name: "Show older" }).press("Enter");
    await held;
    expect(await textOf(page.locator("button:focus"))).toBe("Show older");
    await page.unrouteAll();
    await page.reload();
    await soon(decisions).toBe(8);
    expect(await page.getByRole("button", { name: "Show older" }).count()).toBe(0);
  });

  test.each([
    [{ view: "project", fp: "kiln" }, ".said"],
    [{ view: "chronological", fp: "kiln", ft: "decision" }, ".event-row"],
    [{ view: "causes", of: "fuel.js" }, ".story .said"],
  ])("a decision from a long plan opens at its own line, from %o", async (state, links) => {
    const page = await open(state);
    await page.locator(links, { hasText: new RegExp(`^[\\d:]*${CHOICE}`) }).click();
    await soon(() => highlightsInView(page)).toEqual([CHOICE]);
  });

  test("the wiki's citation opens a plan at the decision, and a Source line opens its session", async () => {
    await site.server.api("wiki/build", "POST");
    const page = await open({ view: "wiki", page: "DECISIONS.md" });
    await page.locator('.prose a[href*="planned"][href*="quote=Fire"]').click();
    await soon(() => highlightsInView(page)).toEqual([CHOICE]);

    const sources = ["[2026-03-04 claude:retried]", "[2026-03-05 arbitrary-md:notes]"];
    home.write(
      ".backtrail/wiki/topics/own.md",
      `# Own\n\n${sources.map((key) => `> Source: ${key}\n\n`).join("")}`,
    );
    await page.goto(`${site.server.url}&view=wiki&page=topics/own.md`);
    await soon(() => textOf(page.locator("blockquote"))).toMatch(
      /session retried\s+Source: 2026-03-05, notes/,
    );
    await page.locator("blockquote a").click();
    await page.getByRole("heading", { name: "Renewals", level: 2 }).waitFor();
  });

  test("commits that no session made have a pill among the providers", async () => {
    const page = await open({ q: "chimney", fk: "event" });
    await page.getByRole("button", { name: "No client 1" }).click();
    await page.getByRole("button", { name: "No client 1", pressed: true }).waitFor();
    await soon(() => textOf(page.locator(".results[aria-busy=false] .summary b"))).toBe("1 hit");
    expect(await textOf(page.locator(".hit"))).toContain("Line the chimney");
  });

  test("a commit's row in the timeline holds its subject, without tag or files", async () => {
    const page = await open({ view: "chronological", fp: "kiln", ft: "git_commit" });
    expect(await page.locator(".event-row > .one-line").first().textContent()).toBe(
      "Commit 1a2b3c4: Line the chimney",
    );
  });

  test("a sub-agent's card shows its report without the marks of Markdown", async () => {
    const page = await open({ transcript: "planned" });
    expect(await page.locator(".sub-agent .report").innerText()).toBe("Verdict Sound, see flue.js");
  });

  describe("Causes", () => {
    test("keeps the focus on the screen as a row is chosen, and on the way back and forward", async () => {
      const page = await open({ view: "causes", of: "README.md", fp: "mill" });
      const focus = () =>
        page.evaluate(() => {
          const { top, bottom } = document.activeElement.getBoundingClientRect();
          return bottom > 0 && top < innerHeight ? document.activeElement.tagName : "off screen";
        });
      await page.locator(".changes .row").nth(18).click();
      await soon(() => textOf(step(page, "Request").locator(".said"))).toBe("Describe millstone 5");
      await soon(focus).toBe("MAIN");
      await page.goBack();
      await soon(focus).toBe("A");
      await page.goForward();
      await soon(focus).toBe("MAIN");
    });

    test.each([1280, 400])("tells a change as a story, with a graph that fits %i px", async (width) => {
      const page = await open({ view: "causes", of: "src/store.js" }, { viewport: { width, height: 800 } });
      await soon(() => page.locator(".story h3").allInnerTexts()).toEqual([
        "Request",
        "Decision",
        "Change",
        "Commit",
        "Outcome",
      ]);
      expect(await textOf(step(page, "Decision"))).toContain("restarts log everybody out");
      expect(await callBehind(step(page, "Change").locator(".said"))).toMatch(/src\/store\.js$/);
      expect(await callBehind(step(page, "Commit").locator(".said"))).toMatch(/^git commit/);
      expect(await textOf(step(page, "Outcome"))).toMatch(/reverted.*Revert "Keep sessions in Redis"/s);
      await page.locator(".node").first().waitFor();
      const overflow = (frame) => frame.scrollWidth - frame.clientWidth;
      expect(await page.locator(".diagram .frame").evaluate(overflow)).toBeLessThanOrEqual(0);
      expect(await page.locator("html").evaluate(overflow)).toBeLessThanOrEqual(0);
      expect(await violations(page)).toEqual([]);
    });

    test("asks which README is meant, names its project, and counts and reaches all its changes", async () => {
      const page = await open({ view: "causes", of: "README.md" });
      await soon(() => page.locator(".session-row .project").allInnerTexts()).toEqual(["mill", "shop"]);
      await page.getByRole("link", { name: /mill/ }).click();
      await soon(() => textOf(page.locator(".changes h2"))).toBe("20 of 23 changes");
      expect(await textOf(page.locator(".subject"))).toMatch(/README\.md\s+mill/);
      await page.getByRole("button", { name: "Show all 23" }).click();
      await soon(() => page.locator(".changes .row").count()).toBe(23);
      await page.locator(".changes .row").last().click();
      await soon(() => textOf(step(page, "Request").locator(".said"))).toBe("Describe millstone 1");
    });

    test("tells who wrote a line, and gives no reason for one that no session wrote", async () => {
      const page = await open({ view: "causes", of: "retry.js:2" });
      await soon(() => textOf(step(page, "Request"))).toContain("Renewals fail at night");
      expect(await textOf(page.locator(".lead"))).toContain(KEPT);
      expect(await textOf(step(page, "Commit"))).toContain("Raise the retry limit");

      await page.getByRole("searchbox").fill("store.js:1");
      await page.keyboard.press("Enter");
      await soon(() => textOf(page.locator(".lead"))).toContain("No session is known to have written line 1");
      expect(await page.locator(".story").count()).toBe(0);
    });

    test.each(["src", "src/"])("lists the changes below the folder %s", async (of) => {
      const page = await open({ view: "causes", of });
      await page.getByRole("link", { name: /^src\/ shop/ }).click();
      await soon(() => textOf(step(page, "Request"))).toContain("Renewals fail at night");
      expect(await textOf(page.locator(".changes"))).toMatch(/reverted/);
    });

    test("finds a file by its path in a worktree beside the project", async () => {
      const page = await open({ view: "causes", of: home.at("shop.worktrees/fix/src/retry.js") });
      await soon(() => textOf(page.locator(".subject"))).toMatch(/^src\/retry\.js\s+shop/);
    });

    test("reads no file that history does not know", async () => {
      for (const path of [home.at("shop/private.txt"), "src/../private.txt"]) {
        const { line, entries } = await site.server.api(`why?${new URLSearchParams({ of: `${path}:1` })}`);
        expect([line, entries]).toEqual([null, []]);
      }
    });
  });

  test("a maneuver's cell shows its command, and opens that call", async () => {
    const page = await open({ view: "maneuvers" });
    const cell = page.locator(".cell", { hasText: "terraform apply -auto-approve" }).first();
    expect(await callBehind(cell)).toBe("terraform apply -auto-approve");
  });

  test("the overview gives each model's tokens, and how many came from the cache", async () => {
    const usage = {
      input_tokens: 100,
      cache_creation_input_tokens: 150,
      cache_read_input_tokens: 750,
      output_tokens: 40,
    };
    home.save(
      claude("priced", { cwd: "/work/till" }).prompt("Count").reply("Ten.", { model: "abacus-1", usage }),
    );
    const page = await open({ view: "overview", fp: "till" });
    await soon(() => page.locator(".models td").allInnerTexts()).toEqual([
      "abacus-1",
      "100",
      "150",
      "750",
      "40",
      "75%",
    ]);
  });
});
