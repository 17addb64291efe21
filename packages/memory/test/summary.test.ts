import { expect, test } from "vitest";
import { summaryInBrief } from "../src/features/lineage/summary.js";

test("a long summary keeps its short sections whole, wherever they stand", () => {
  const long = "A line about a file.\n".repeat(400);
  const brief = summaryInBrief(
    `Analysis:\n${long}Summary:\n1. Files:\n${long}2. Errors and fixes:\nThe port was taken.\n3. Current Work:\n${long}`,
  );
  expect(brief).toMatch(
    /^1\. Files:.*cut\].*\n2\. Errors and fixes:\nThe port was taken\.\n3\. Current Work:/s,
  );
  expect(brief.length).toBeLessThan(6100);
});
