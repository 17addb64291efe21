import { afterEach, describe, expect, test, vi } from "vitest";
import { findPeriod, histogramOf, parseTime, timeFacet } from "../src/index.js";

const ZONE = "America/Los_Angeles";
// Wednesday 11 March, 10:30 local time, three days after the clocks went forward.
const now = Date.parse("2026-03-11T17:30:00Z");
afterEach(() => vi.unstubAllEnvs());

describe.each([
  { name: "a named zone", system: "Asia/Tokyo", timeZone: ZONE },
  { name: "the system's zone", system: ZONE, timeZone: undefined },
])("in $name", ({ system, timeZone }) => {
  test.each([
    ["2026-01-24", "2026-01-24T08:00Z"],
    ["2026-01", "2026-01-01T08:00Z"],
    ["2026-07-01 09:15", "2026-07-01T16:15Z"],
    ["2026-01-24T09:15:30.5Z", "2026-01-24T09:15:30.500Z"],
    ["2026-01-24T09:15+05:30", "2026-01-24T03:45Z"],
    ["2026-03-08T02:30", "2026-03-08T10:30Z"],
    ["2025-11-02T01:30", "2025-11-02T08:30Z"],
    ["30m", "2026-03-11T17:00Z"],
    ["2h", "2026-03-11T15:30Z"],
    ["1w", "2026-03-04T17:30Z"],
    ["1mo", "2026-02-09T17:30Z"],
    ["90s", "2026-03-11T17:28:30Z"],
    ["3 days ago", "2026-03-08T17:30Z"],
    ["Yesterday", "2026-03-10T07:00Z"],
    ["this morning", "2026-03-11T13:00Z"],
    ["tonight", "2026-03-12T04:00Z"],
    ["this hour", "2026-03-11T17:00Z"],
    ["this week", "2026-03-09T07:00Z"],
    ["last week", "2026-03-02T08:00Z"],
    ["last month", "2026-02-01T08:00Z"],
  ])("parseTime reads %s", (text, want) => {
    vi.stubEnv("TZ", system);
    expect(parseTime(text, { now, timeZone })).toBe(Date.parse(want));
  });

  test("timeFacet counts by the reader's days", () => {
    vi.stubEnv("TZ", system);
    const times = ["2026-01-25T04:08:00Z", "2026-02-01T07:59:00Z", "2026-02-01T08:00:00Z", "never"].map(
      Date.parse,
    );
    expect(timeFacet(times, timeZone)).toEqual({
      oldest: "2026-01-25T04:08:00.000Z",
      newest: "2026-02-01T08:00:00.000Z",
      months: [
        { name: "2026-02", count: 1 },
        { name: "2026-01", count: 2 },
      ],
      days: ["2026-02-01", "2026-01-31", "2026-01-24"].map((name) => ({ name, count: 1 })),
    });
  });
});

test.each([
  "",
  "soon",
  "2026-02-30",
  "2026-13-01",
  "2026-01-01T25:00",
  "7",
  "-1d",
  "5ms",
  "7x",
  "999999999y",
  "constructor",
])("parseTime refuses %j", (text) => expect(parseTime(text, { now })).toBeNull());

test("histogramOf counts every valid time, by the unit of the reader's calendar that fits", () => {
  const barsOf = (...times) =>
    histogramOf(new Map(times.map((time) => [Date.parse(time), 2])), "Europe/Paris").map(
      ({ since, before, count }) => `${since.slice(0, 13)} ${before.slice(0, 13)} ${count}`,
    );
  // The clocks go back on this day, so it has 25 hours and two of them are called 2:00.
  expect(barsOf("2026-10-25T00:10Z", "2026-10-25T01:10Z", "never")).toEqual([
    "2026-10-25T00 2026-10-25T01 2",
    "2026-10-25T01 2026-10-25T02 2",
  ]);
  expect(barsOf("2026-10-24T22:00Z", "2026-10-25T22:59Z", "2026-11-01T12:00Z")).toEqual([
    "2026-10-24T22 2026-10-25T23 4",
    "2026-10-31T23 2026-11-01T23 2",
  ]);
  expect(barsOf("2024-02-10T12:00Z", "2026-01-01T12:00Z")[0]).toBe("2024-01-31T23 2024-02-29T23 2");
  expect(barsOf()).toEqual([]);
});

test("timeFacet keeps the latest six months and seven days", () => {
  const { months, days } = timeFacet(
    Array.from({ length: 12 }, (_, month) => Date.UTC(2025, month, 15)),
    "UTC",
  );
  expect([months.length, months.at(-1).name, days.length]).toEqual([6, "2025-07", 7]);
  expect(timeFacet([])).toEqual({ oldest: null, newest: null, months: [], days: [] });
});

describe("findPeriod", () => {
  test.each([
    ["what broke in May 2023?", "May 2023", "2023-05-01", "2023-06-08"],
    ["the deploy of 7 July, 2023", "7 July, 2023", "2023-07-07", "2023-07-15"],
    ["on Sept. 3rd, 2024", "Sept. 3rd, 2024", "2024-09-03", "2024-09-11"],
    ["the 4th of May", "4th of May", "2025-05-04", "2025-05-12"],
    ["what we did in may", "may", "2025-05-01", "2025-06-08"],
    ["about March", "March", "2026-02-22", "2026-04-08"],
    ["last March", "March", "2025-03-01", "2025-04-08"],
    ["in January last year", "January", "2025-01-01", "2025-02-08"],
    ["mid-August 2023", "August 2023", "2023-08-01", "2023-09-08"],
    ["between August 11 and August 15 2023", "August 11 and August 15 2023", "2023-08-11", "2023-08-23"],
    ["the week before 9 June 2023", "9 June 2023", "2023-06-02", "2023-06-17"],
    ["logs of 2026-01-24", "2026-01-24", "2026-01-24", "2026-02-01"],
    ["in 2022", "2022", "2022-01-01", "2023-01-08"],
    ["what failed on Friday", "on Friday", "2026-03-06", "2026-03-07"],
    ["last Wednesday", "last Wednesday", "2026-03-04", "2026-03-05"],
    ["yesterday's bug", "yesterday", "2026-03-10", "2026-03-11"],
    ["last week", "last week", "2026-03-02", "2026-03-09"],
    ["last weekend", "last weekend", "2026-03-07", "2026-03-10"],
    ["in the last 3 days", "last 3 days", "2026-03-08", "2026-03-11"],
    ["early last year", "early last year", "2025-01-01", "2025-05-08"],
    ["at the end of the year", "end of the year", "2025-09-01", "2026-01-08"],
    ["over the summer", "over the summer", "2025-06-01", "2025-09-22"],
    ["this spring", "this spring", "2026-03-01", "2026-06-22"],
    ["last spring", "last spring", "2025-03-01", "2025-06-22"],
    ["last quarter", "last quarter", "2025-10-01", "2026-01-01"],
    ["two months ago", "two months ago", "2025-12-23", "2026-01-28"],
    ["a few days ago", "a few days ago", "2026-03-04", "2026-03-11"],
  ])("reads %s", (question, text, from, to) => {
    const period = findPeriod(question, { now, timeZone: "UTC" });
    const day = (time) => new Date(time).toISOString().slice(0, 10);
    expect([period.text, day(period.from), day(period.to)]).toEqual([text, from, to]);
  });

  test.each([
    "retry limit",
    "it may fail",
    "May I rebase?",
    "step 2 may fail",
    "what we log in may be wrong",
    "port 2022",
    "listening on localhost:2023",
    "in 2022.3.1",
    "ES2022 target",
    "CVE-2023-1234",
    "times out in 2000 ms",
    "gcc -march=native",
    "hex to dec",
    "date.today()",
    "last day of the month",
    "2026-02-30",
    "30 February 2026",
    "logs/2026-01-24.txt",
    "ask Jan",
    "beans in Spring",
    "in the Spring Boot app",
  ])("finds none in %s", (question) => {
    expect(findPeriod(question, { now, timeZone: "UTC" })).toBeNull();
  });

  test("starts a day at the reader's midnight", () => {
    expect(findPeriod("today", { now, timeZone: ZONE }).from).toBe(Date.parse("2026-03-11T07:00Z"));
  });
});
