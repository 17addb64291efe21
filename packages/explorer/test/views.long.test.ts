import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { Home } from "@backtrail/testing/cli";
import { explore, type Served } from "@backtrail/testing/explore";
import { getMimeType } from "hono/utils/mime";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  CHROMIUM,
  highlightsInView,
  launchBrowser,
  openPage,
  SECOND_TRY,
  soon,
  violations,
} from "./support/browser.js";

/** Each view of the demo history, and what in it leads to a transcript. */
const VIEWS = [
  ["q=redis+cache", ".hit"],
  ["view=chronological", ".event-row"],
  ["view=sessions", ".session-row"],
  ["view=concurrent&days=90", ".lane a"],
  ["view=projects", ".node"],
  ["view=maneuvers", ".maneuvers .cell"],
  ["view=forks", ".session-row", ".node"],
  ["view=causes", ".session-row", ".story .said"],
  ["view=wiki&page=DECISIONS.md", 'article a[href^="?transcript"]'],
  ["view=project", ".stop .row"],
  ["view=overview", ".calendar a", ".session-row"],
];

describe.skipIf(!CHROMIUM)("the demo history in Chromium", SECOND_TRY, () => {
  const home = new Home();
  let server: Served;
  let browser: Browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([
      explore(home, ["--demo", "--no-open", "--port", "0"]),
      launchBrowser(home.path),
    ]);
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    await home.dispose();
  });

  /** Looks at the page as it is in light on a wide screen, and in dark at 400 px. */
  async function inspect(page) {
    for (const [colorScheme, width] of [
      ["dark", 400],
      ["light", 1280],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      expect(await violations(page), `${page.url()} in ${colorScheme}`).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
    }
  }

  test.each(VIEWS)("%s is accessible, fits 400 px and leads to a transcript", async (state, ...links) => {
    const { page } = await openPage(browser, `${server.url}&${state}`);
    for (const link of links) {
      await page.locator(link).first().waitFor();
      // The list of sessions has a row of its own above.
      if (link !== ".session-row" || state === "view=sessions") await inspect(page);
      await page.locator(link).first().click();
    }
    await page.locator(".turn .prompt").first().waitFor();
    if (!state.startsWith("q=")) return;
    await page.getByLabel("Thinking and tool calls").selectOption("open");
    await inspect(page);
  });

  test("a project opens its latest session, and back returns to the graph", async () => {
    const { page } = await openPage(browser, `${server.url}&view=projects`);
    await page.locator(".node", { hasText: "shop-api" }).click();
    const [{ sessionId }] = await server.api("sessions?project=shop-api&limit=1");
    await soon(() => page.url()).toBe(`${server.url.origin}/?transcript=${sessionId}`);
    await page.goBack();
    await page.locator(".pair a").first().click();
    await page.locator(".stop .row").first().waitFor();
  });

  test("the lanes zoom and move", async () => {
    const { page } = await openPage(browser, `${server.url}&view=concurrent&days=365`);
    const bars = () => page.locator(".lane a").count();
    await soon(bars).toBe((await server.api("sessions?limit=1000")).length);
    const all = await bars();
    await page.getByRole("button", { name: "Zoom in" }).click();
    await soon(bars).toBeLessThan(all);
    const zoomed = new URL(page.url()).searchParams.get("from");
    await page.mouse.move(600, 170);
    await page.mouse.down();
    await page.mouse.move(400, 170, { steps: 3 });
    await page.mouse.up();
    await soon(() => Date.parse(new URL(page.url()).searchParams.get("from"))).toBeGreaterThan(
      Date.parse(zoomed),
    );
  });

  test("the static demo searches and opens every view from a folder of a plain file server", async () => {
    execFileSync(
      process.execPath,
      [fileURLToPath(new URL("../demo/main.mjs", import.meta.url)), home.at("site/demo")],
      { env: home.env },
    );
    expect(await readFile(home.at("site/demo/history.json"), "utf8")).not.toContain("backtrail-demo-");
    const host = createServer(async (request, response) => {
      const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
      const body = await readFile(home.at(`site${path}`)).catch(() => null);
      response.writeHead(body ? 200 : 404, { "Content-Type": getMimeType(path) ?? "text/plain" }).end(body);
    }).listen(0, "127.0.0.1");
    await once(host, "listening");
    onTestFinished(() => void host.close().closeAllConnections());
    const site = `http://127.0.0.1:${host.address().port}/demo/`;

    const { page } = await openPage(browser, site);
    await page.getByRole("searchbox").fill("redis");
    const firstDay = () => page.locator(".result .details > :last-child").first().textContent();
    const best = await firstDay();
    const days = await page.locator(".result .details > :last-child").allTextContents();
    const other = days.findLast(
      (day) => Date.parse(day) > Date.parse(best) || Date.parse(day) < Date.parse(best) - 8 * 864e5,
    );
    await page.getByRole("searchbox").fill(`redis on ${other}`);
    await soon(firstDay).not.toBe(best);
    expect(await page.getByText("occurs nowhere").count()).toBe(0);
    await page.getByRole("searchbox").fill("elastichache");
    await page.getByRole("button", { name: "Try “elasticache”" }).click();
    await page.getByRole("button", { name: /^infra \d/ }).click();
    await page.locator(".hit").first().click();
    await soon(async () => (await highlightsInView(page)).join()).toMatch(/elasticache/i);
    for (const [state, ...links] of VIEWS.slice(1)) {
      await page.goto(`${site}?${state}`);
      for (const link of links) await page.locator(link).first().click();
      await page.locator(".turn .prompt").first().waitFor();
    }
  });
});
