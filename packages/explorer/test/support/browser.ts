import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Home } from "@backtrail/testing/cli";
import { explore, type Served } from "@backtrail/testing/explore";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/**
 * A test can catch the page in the middle of a layout, so it must fail twice. The report marks one that needed its
 * second try with "retry x1". Look into that, since such races have been faults of the page.
 */
export const SECOND_TRY = { retry: 1 };

/** Playwright itself passes --no-sandbox, which Chromium needs as root. */
export function launchBrowser(home: string): Promise<Browser> {
  return chromium.launch({
    executablePath: CHROMIUM,
    env: { HOME: home },
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Serves a home and starts a browser, for the tests of one suite. It disposes of the home after them. */
export function siteOf(home: Home) {
  const site = {} as { server: Served; browser: Browser };
  beforeAll(async () => {
    [site.server, site.browser] = await Promise.all([explore(home), launchBrowser(home.path)]);
    await site.server.indexed();
  });
  afterAll(async () => {
    await Promise.all([site.browser?.close(), site.server?.stop()]);
    await home.dispose();
  });
  return site;
}

/** A page for one test, which fails if the page logs an error that `problems` still holds, or asks another origin for anything. */
export async function openPage(browser: Browser, url: URL | string, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    timezoneId: "UTC",
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin && !request.url().startsWith("data:"))
      problems.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(`${url}`);
  return { page, problems };
}

/** What axe finds serious or critical. */
export async function violations(page: Page) {
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const found: axe.AxeResults = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return found.violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Waits for a value, as long as a busy machine may need. */
export const soon = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, { timeout: 60_000 });

/** The highlighted words that the reader can see without scrolling. */
export const highlightsInView = (page: Page) =>
  page.evaluate(() =>
    [...(CSS.highlights.get("match") ?? [])]
      .filter(
        (range) =>
          range.getBoundingClientRect().top > 48 && range.getBoundingClientRect().bottom < innerHeight,
      )
      .map(String),
  );
