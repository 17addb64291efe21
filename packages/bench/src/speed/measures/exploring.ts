import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Outline } from "@backtrail/memory";
import type { Page } from "playwright-core";
import { largestSessionIn } from "../files.js";
import { backtrail } from "../processes.js";
import { megabytes, row, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { median } from "../timing.js";

const SCROLL_FRAMES = 300;
const PIXELS_A_FRAME = 60;

/** Runs in the page. It gives the page's clock once a condition holds and the frame that shows it has been drawn. */
const paintedWhen = (condition: string) => `new Promise((resolve) => {
  const look = () => (${condition}) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

/** The Explorer in Chromium, served by the built CLI. Without a browser the rows have no value. */
export async function explorer(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  if (!executablePath)
    return [
      row({
        id: "explorer",
        measure: "Explorer",
        figure: "no chromium on PATH",
        value: null,
        unit: "",
        target: null,
      }),
    ];

  const { file, args, env } = backtrail(subject, "explore", "--no-open", "--port", "0");
  const server = spawn(file, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
    if (typeof url !== "string") throw new Error("backtrail explore did not start.");
    const { chromium } = await import("playwright-core");
    const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
    const browser = await chromium.launch({ executablePath, args: quiet, env: { HOME: subject.data } });
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      return [await typing(page, url, subject), ...(await reading(page, url, subject))];
    } finally {
      await browser.close();
    }
  } finally {
    server.kill();
  }
}

async function typing(page: Page, url: string, { queries, runs }: MeasuredHistory): Promise<SpeedRow> {
  const texts = [...new Set(queries.map(({ text }) => text))];
  const times = texts.map((): number[] => []);
  // The first round warms the server, and is not counted. Each round loads the page anew, which empties its cache.
  for (let round = 0; round <= runs; round++) {
    await page.goto(url);
    await page.evaluate(`addEventListener("input", (event) => { window.typedAt = event.timeStamp; }, true)`);
    for (const [position, text] of texts.entries()) {
      const shows = (typed: string) =>
        `document.querySelector(".results[aria-busy=false]")?.dataset.query.replace(/\\*$/, "") === ${JSON.stringify(typed.replace(/\*$/, ""))}`;
      // The last key must change the results, which a final star alone would not show.
      const kept = text.length - (text.endsWith("*") ? 2 : 1);
      await page.getByRole("searchbox").fill(text.slice(0, kept));
      await page.evaluate(paintedWhen(shows(text.slice(0, kept))));
      await page.evaluate(`void (window.painted = ${paintedWhen(shows(text))})`);
      await page.keyboard.insertText(text.slice(kept));
      const ms = await page.evaluate<number>("painted.then((at) => at - typedAt)");
      if (round > 0) times[position]?.push(ms);
    }
  }
  const medians = times.map(median);
  return row({
    id: "explorer-search",
    measure: "Explorer, last key to painted results, slowest query",
    figure: `median query ${median(medians).toFixed(0)} ms`,
    value: Math.max(...medians),
    unit: " ms",
    target: { atMost: 200 },
  });
}

async function reading(page: Page, url: string, { home, runs }: MeasuredHistory): Promise<SpeedRow[]> {
  const { sessionId, bytes } = largestSessionIn(home);
  const { origin, searchParams } = new URL(url);
  const headers = { Authorization: `Bearer ${searchParams.get("token")}` };
  const { turns } = (await (
    await fetch(`${origin}/api/outline?ref=${sessionId}`, { headers })
  ).json()) as Outline;
  const hit = `backtrail://${sessionId}/turn/${turns.length >> 1}/assistantMessage`;
  const isInView = `(({ top, bottom } = {}) => bottom > 0 && top < innerHeight)(document.querySelector("[data-hit]")?.getBoundingClientRect())`;
  const times: number[] = [];
  for (let round = 0; round < runs; round++) {
    await page.goto(`${url}&${new URLSearchParams({ transcript: hit })}`, { waitUntil: "commit" });
    times.push(await page.evaluate<number>(paintedWhen(isInView)));
  }

  // The page holds the hit in view until the reader gives some input.
  await page.mouse.wheel(0, 1);
  const frames = await page.evaluate<number[]>(`(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    for (let last = await frame(); gaps.length < ${SCROLL_FRAMES}; ) {
      scrollBy(0, ${PIXELS_A_FRAME});
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  })()`);
  return [
    row({
      id: "explorer-open",
      measure: `Explorer, page load to a hit in the largest session (${megabytes(bytes)})`,
      figure: `${turns.length} turns`,
      value: median(times),
      unit: " ms",
      target: { atMost: 1000 },
    }),
    row({
      id: "explorer-scroll",
      measure: "Explorer, frame time while scrolling it, 95th percentile",
      figure: `median ${median(frames).toFixed(1)} ms`,
      value: frames[Math.floor(frames.length * 0.95)] ?? null,
      unit: " ms",
      // Two frames at 60 Hz.
      target: { atMost: 34 },
    }),
  ];
}
