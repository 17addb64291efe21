import { expect, test } from "vitest";
import { standingsOf } from "../src/index.js";

/** Decisions of one session, ten minutes apart: a proposal that was taken up, and then replies. */
const standingsIn = (...decisions) =>
  standingsOf(
    decisions.map((each, at) => ({
      event_id: `${at}`,
      type: "decision",
      source: at === 0 ? "choice" : "reply",
      session_id: "s",
      timestamp: new Date(Date.UTC(2026, 0, 5, 9, at * 10)).toISOString(),
      ...(typeof each === "string" ? { summary: each } : each),
    })),
  );

test.each([
  ["Signing download links with a key for each tenant.", "Sign download links per tenant"],
  [
    "Moving avatars from disk to S3; logs can wait. — context: The disk is full.",
    "Use S3 instead of disk for avatars",
  ],
  [
    "A page size of 40 with lazy image loading, from the second row on.",
    "A page size of 40 with lazy loading of images",
  ],
  ["Archiving orders after a year", "Archive closed orders after a year, since nobody opens them"],
  ["Sorting the shelves by name, with empty shelves last", "Sort shelves by name with `EMPTY_SHELF_LAST`"],
  ["Hashing tokens with SHA-256", "Hash tokens with SHA-256, cheap now that they are random"],
])("%s is restated by %s", (proposal, report) => {
  expect(standingsIn(proposal, report).get("0")).toEqual({ sayings: ["0", "1"], shown: "1" });
});

test.each([
  ["Storing user sessions in Redis", "Store user sessions in Memcached"],
  ["Redis for user session storage", "User session storage in Memcached"],
  ["Keeping user sessions for a week in Redis", "Keep user sessions in Postgres for a week"],
  ["Storing user sessions in Redis; jobs stay in Postgres", "Store user sessions in Postgres"],
  [
    "Redis for mail jobs and Postgres for sessions",
    "Use Postgres for mail jobs and Redis for sessions, as before",
  ],
  ["Moving avatars from disk to S3", "Use disk instead of S3 for avatars"],
  ["Moving avatars from disk to S3", "Use S3 instead of disk for invoices"],
  ["A page size of 40 in the order list", "A page size of 60 in the order list"],
  ["Caching product prices, for an hour", "Cache product prices, for a minute"],
  ["Sending the receipt mail before the capture", "Send the receipt mail after the capture"],
  ["Disabling the page cache for admin screens", "A page cache for admin screens"],
  ["Limiting file size with a download cap", "Limit file size with `UPLOAD_CAP`"],
  ["Signing download links per tenant", "Sign download links per tenant and expire them daily"],
])("%s stays apart from %s", (proposal, report) => {
  expect(standingsIn(proposal, report).get("1").sayings).toEqual(["1"]);
});

const PROPOSAL = "Signing download links with a key for each tenant.";
const REPORT = "Sign download links per tenant";

test.each([
  [{ source: "wrapup" }, ["0", "1"]],
  [{ source: "choice" }, ["1"]],
  [{ session_id: "other" }, ["1"]],
  [{ timestamp: "2026-01-06T09:00:00Z" }, ["1"]],
])("only a report soon after, in the same session, restates: %j", (fields, sayings) => {
  expect(standingsIn(PROPOSAL, { summary: REPORT, ...fields }).get("1").sayings).toEqual(sayings);
});

test("the proposal stands for both when only it gives the reason", () => {
  const proposal = { summary: PROPOSAL, rationale: "It limits a leak." };
  expect(standingsIn(proposal, REPORT).get("1").shown).toBe("0");
  expect(standingsIn(proposal, { summary: REPORT, rationale: "because keys leak" }).get("0").shown).toBe("1");
});

test("a restated decision replaces, and is replaced, as one", () => {
  const standings = standingsIn(
    "Use disk for avatars",
    "Moving avatars from disk to S3",
    "Use S3 instead of disk for avatars",
    "Use R2 instead of S3 for avatars",
  );
  expect(["0", "1", "2"].map((id) => standings.get(id).replacedBy)).toEqual(["2", "3", "3"]);
});

const LODASH = "Lodash for deep cloning, with only that function imported";
const POOL = "A pool size of 20 with a short queue, up from 10";
const MOVE = "Moving avatars from disk to S3; the logs and old exports can wait";

test.each([
  [LODASH, "Drop lodash and use `deepClone` instead"],
  ["Use Redis for the price cache", "Remove Redis, and cache prices in memory"],
  [POOL, "A pool size of 12 with no queue, down from 20"],
  [POOL, "Lower the pool size from 20 to 12"],
  [POOL, { summary: "A pool size of 12", rationale: "That supersedes last week's 20." }],
  [POOL, "The pool size varies by host, rather than a fixed 20: small hosts get 8"],
  [MOVE, "Go back to disk for avatars instead of S3"],
])("%s is replaced by %j", (earlier, later) => {
  expect(standingsIn(earlier, later).get("0").replacedBy).toBe("1");
});

test.each([
  [LODASH, "Drop lodash and use `Object.groupBy` instead"],
  [LODASH, "Drop lodash from the worker, but keep it for deep cloning"],
  ["Use Redis for the price cache", "Remove Redis from the price queue"],
  [POOL, "A pool size of 12"],
  [POOL, "A pool size of 12, up from 10"],
  [POOL, "A batch size of 12, down from 20"],
  [POOL, "A replica pool size of 12, down from 20"],
  [POOL, "A pool size of 4 for tests, down from 20"],
  [POOL, "Log the pool size once instead of 20 times"],
  [POOL, { summary: "A pool size of 12", rationale: "That opens fewer connections than 20." }],
  ["A lock timeout of 5 seconds", "A lock timeout of 2 minutes, down from 5 minutes"],
  [MOVE, "Go back to disk for invoices instead of S3"],
  ["Use S3 instead of disk for avatars", "Use disk instead of S3 for invoices"],
])("%s still holds after %j", (earlier, later) => {
  expect(standingsIn(earlier, later).get("0")).toEqual({ sayings: ["0"], shown: "0" });
});
